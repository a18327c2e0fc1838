from collections.abc import Sequence
from pathlib import Path

from job import Job, run
from wordorder.reorder.prediction import preorder
from wordorder.translation.examples import permute_links


def main(job: Job, orders: Sequence[Path]) -> None:
    job.call(preorder)
    job.call(permute_links, order=orders[0])


run(main)
