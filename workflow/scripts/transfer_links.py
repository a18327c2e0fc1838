from job import Job, run_job
from wordorder.smt.preorder import permute_links


@run_job
def main(job: Job) -> None:
    flip = job.setting("flip", bool)
    permute_links(job.input("links"), job.input("order"), job.output("links"), flip=flip)
