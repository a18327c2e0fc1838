from collections.abc import Sequence
from pathlib import Path

from job import Job, run
from wordorder.translation.examples import write_translation_examples


def main(job: Job, order: Sequence[Path] = ()) -> None:
    job.each(write_translation_examples, "source", "target", "folder", *["order"] * bool(order))


run(main)
