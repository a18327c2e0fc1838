from job import Job, run_job
from wordorder.config.sections import Cleaning, Language
from wordorder.probe.sampling import sample_split
from wordorder.text.languages import token_limit


@run_job
def main(job: Job) -> None:
    limit = job.setting("cleaning", Cleaning).max_tokens
    sample_split(
        job.input("text"),
        job.optional_input("codes"),
        x=job.output("x"),
        y=job.output("y"),
        stats=job.output("stats"),
        count=job.setting("count", int),
        max_tokens=token_limit(job.setting("language", Language), limit),
        seed=job.setting("seed", str),
    )
