from job import Job, run_job
from wordorder.align.alignment import align_splits
from wordorder.config.sections import Alignment


@run_job
def main(job: Job) -> None:
    align_splits(
        job.inputs("sources"),
        job.inputs("targets"),
        job.outputs("links"),
        job.setting("alignment", Alignment),
        apart=job.setting("apart", bool),
        workers=job.threads,
    )
