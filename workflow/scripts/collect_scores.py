from job import Job, run_job
from wordorder.metrics.collection import collect_scores


@run_job
def main(job: Job) -> None:
    collect_scores(job.inputs("tables"), job.output("scores"))
