from job import Job, run_job


@run_job
def main(job: Job) -> None:
    # Imported here, so that a missing extra is reported as any other fault of the user's is.
    from wordorder.probe.pretrained import fetch_checkpoint

    fetch_checkpoint(job.setting("name", str), job.output("checkpoint"))
