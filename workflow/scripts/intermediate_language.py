from collections.abc import Sequence
from pathlib import Path

from job import Job, run
from wordorder.align.il import write_il


def main(job: Job, links: Sequence[Path]) -> None:
    job.each(write_il, "source", "target", "text", "order", "stats", *["links"] * bool(links))


run(main)
