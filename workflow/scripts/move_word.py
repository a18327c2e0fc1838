from job import Job, run_job
from wordorder.probe.sampling import move_one_word


@run_job
def main(job: Job) -> None:
    move_one_word(job.input("text"), job.output("text"), job.setting("seed", int))
