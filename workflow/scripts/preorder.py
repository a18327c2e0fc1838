from job import Job, run_job
from wordorder.reorder.prediction import preorder_files
from wordorder.smt.preorder import permute_links


@run_job
def main(job: Job) -> None:
    preorder_files(
        job.input("model"),
        job.inputs("sources"),
        texts=job.outputs("texts"),
        orders=job.outputs("orders"),
    )
    permute_links(
        job.input("links"),
        job.outputs("orders")[0],
        job.output("links"),
        flip=job.setting("flip", bool),
    )
