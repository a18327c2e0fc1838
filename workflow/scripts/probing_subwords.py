from job import Job, run_job
from wordorder.config.sections import Language
from wordorder.text.subwords import save_subwords


@run_job
def main(job: Job) -> None:
    save_subwords(
        job.output("subwords"),
        job.setting("language", Language),
        job.input("truecaser"),
        job.input("codes"),
        job.inputs("texts"),
        job.threads,
    )
