from job import Job, run_job
from wordorder.reorder.prediction import order_sets


@run_job
def main(job: Job) -> None:
    order_sets(job.input("model"), job.sets("texts"), job.output("predictions"))
