from job import Job, run_job
from wordorder.config.sections import Language
from wordorder.corpus.monolingual import clean_monolingual


@run_job
def main(job: Job) -> None:
    clean_monolingual(
        job.input("tokenised"),
        job.input("truecaser"),
        job.inputs("held_out"),
        language=job.setting("language", Language),
        text=job.output("text"),
        stats=job.output("stats"),
        remove_overlap=job.setting("remove_overlap", bool),
    )
