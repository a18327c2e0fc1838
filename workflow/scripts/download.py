from job import Job, run_job
from wordorder.sources.download import fetch


@run_job
def main(job: Job) -> None:
    checksums = job.setting("checksums", dict[str, str])
    fetch(job.setting("url", str), job.output("file"), checksums, job.mirror)
