from job import Job, run_job
from wordorder.corpus.sets import count_overlap


@run_job
def main(job: Job) -> None:
    count_overlap(job.input("rows"), job.input("train"), job.output("stats"))
