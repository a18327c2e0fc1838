from job import Job, run
from wordorder.components import REORDERERS
from wordorder.reorder.training import train_reorderer


def main(job: Job, reorderer: str) -> None:
    job.call(train_reorderer, reorderer=REORDERERS.find(reorderer))


run(main)
