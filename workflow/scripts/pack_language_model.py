from job import Job, run_job
from wordorder.smt.lm.language_model import pack_language_model


@run_job
def main(job: Job) -> None:
    pack_language_model(job.input("arpa"), job.output("packed"))
