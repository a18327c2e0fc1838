from job import Job, run_job
from tuning_job import run_tuning


@run_job
def main(job: Job) -> None:
    run_tuning(job)
