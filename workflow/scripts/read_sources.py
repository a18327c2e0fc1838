from job import Job, run_job
from wordorder.config.sections import Source
from wordorder.sources.read import read_sources


@run_job
def main(job: Job) -> None:
    read_sources(
        job.setting("sources", list[Source]),
        job.setting("languages", list[str]),
        job.output("rows"),
        pretokenised=job.setting("pretokenised", bool),
    )
