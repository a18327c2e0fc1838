from job import Job, run_job
from wordorder.probe.sides import import_codes


@run_job
def main(job: Job) -> None:
    import_codes(job.input("codes"), job.output("codes"))
