from job import Job, run_job
from wordorder.api.phrase_based import decode_sets


@run_job
def main(job: Job) -> None:
    decode_sets(job.input("model"), job.sets("texts"), job.output("predictions"), job.threads)
