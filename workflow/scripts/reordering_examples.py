from job import Job, run
from wordorder.components import REORDERERS
from wordorder.reorder.examples import write_reordering_examples


def main(job: Job, reorderer: str) -> None:
    component = REORDERERS.find(reorderer)
    job.each(write_reordering_examples, "text", "orders", "folder", reorderer=component)


run(main)
