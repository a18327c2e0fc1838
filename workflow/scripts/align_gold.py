from job import Job, run_job
from wordorder.align.alignment import align_files, with_checkpoint
from wordorder.config.sections import Alignment


@run_job
def main(job: Job) -> None:
    sources, targets = job.inputs("sources"), job.inputs("targets")
    align_files(
        [*sources, job.input("source")],
        [*targets, job.input("target")],
        [*(None for _ in sources), job.output("links")],
        with_checkpoint(job.setting("alignment", Alignment), job.optional_input("checkpoint")),
        job.threads,
    )
