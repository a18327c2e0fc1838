from job import Job, run_job
from wordorder.probe.sides import import_instances


@run_job
def main(job: Job) -> None:
    import_instances(job.input("x"), job.input("y"), job.output("x"), job.output("y"))
