from job import Job, run_job
from wordorder.config.sections import Alignment


@run_job
def main(job: Job) -> None:
    # Imported here, so that a missing extra is reported as any other fault of the user's is.
    from wordorder.align.aligners.pretrained import fetch

    fetch(job.setting("alignment", Alignment), job.output("checkpoint"))
