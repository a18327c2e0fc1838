from job import Job, run_job
from wordorder.align.alignment import align_splits, with_checkpoint
from wordorder.config.sections import Alignment


@run_job
def main(job: Job) -> None:
    align_splits(
        job.inputs("sources"),
        job.inputs("targets"),
        job.outputs("links"),
        with_checkpoint(job.setting("alignment", Alignment), job.optional_input("checkpoint")),
        apart=job.setting("apart", bool),
        workers=job.threads,
    )
