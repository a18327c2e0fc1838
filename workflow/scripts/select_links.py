from job import Job, run_job
from wordorder.align.supplied import select_links


@run_job
def main(job: Job) -> None:
    select_links(job.input("corpus"), job.input("links"), job.input("split"), job.output("links"))
