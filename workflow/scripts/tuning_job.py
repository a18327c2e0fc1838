"""What the tuning scripts share."""

from job import Job
from wordorder.config.sections import Search, Tuning
from wordorder.smt.guide import Guide
from wordorder.smt.tuning import tune


def run_tuning(job: Job, guide: Guide | None = None) -> None:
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
        guide=guide,
    )
