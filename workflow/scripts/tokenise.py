from job import Job, run_job
from wordorder.config.sections import Language
from wordorder.text.tokenise import tokenise_rows


@run_job
def main(job: Job) -> None:
    languages = job.setting("languages", list[Language])
    tokenise_rows(job.input("rows"), job.output("rows"), languages, job.threads)
