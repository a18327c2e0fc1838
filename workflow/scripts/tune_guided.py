from pathlib import Path

from job import Job, run
from wordorder.reorder.reorderer import load_reorderer
from wordorder.translation.phrase.engine import Guide
from wordorder.translation.phrase.tuning import tune


def main(job: Job, guide: Path, order_cost: str) -> None:
    # One pass over the dev set is not worth a GPU, which would then idle through the tuning.
    job.call(tune, guide=Guide(load_reorderer(guide, "cpu").precedence, order_cost))


run(main)
