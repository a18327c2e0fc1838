from collections.abc import Sequence
from pathlib import Path

from job import Job, run
from wordorder.corpus.clean import write_raw_rows
from wordorder.corpus.split import split_corpus


def main(
    job: Job, train: Path, dev: Path | None, test: Path | None, splits: Sequence[Path]
) -> None:
    external = {name: path for name, path in [("dev", dev), ("test", test)] if path}
    outputs = dict(zip(["train", "dev", "test"], splits, strict=True))
    job.call(split_corpus, external=external, outputs=outputs)
    job.call(write_raw_rows, splits=splits[1:])


run(main)
