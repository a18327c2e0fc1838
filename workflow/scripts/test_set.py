from job import Job, run_job
from wordorder.config.sections import Language
from wordorder.corpus.sets import write_column
from wordorder.text.truecase import truecase_column


@run_job
def main(job: Job) -> None:
    language, column = job.setting("language", Language), job.setting("column", int)
    truecase_column(
        job.input("rows"), column, job.input("truecaser"), job.output("text"), language, job.threads
    )
    write_column(job.input("raw"), column, job.output("raw"))
