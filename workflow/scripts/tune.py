from job import Job, run_job
from wordorder.config.sections import Search, Tuning
from wordorder.smt.tuning import tune


@run_job
def main(job: Job) -> None:
    tune(
        job.input("table"),
        job.input("language_model"),
        job.input("source"),
        job.input("reference"),
        job.output("weights"),
        job.output("history"),
        search=job.setting("search", Search),
        tuning=job.setting("tuning", Tuning),
        seed=job.setting("seed", int),
        workers=job.threads,
    )
