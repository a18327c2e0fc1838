from pathlib import Path

from job import Job, run
from wordorder.probe.examples import own_tokenizer, write_wrd_examples


def main(job: Job, subwords: Path, unit: str) -> None:
    job.each(write_wrd_examples, "x", "y", "folder", tokenizer=own_tokenizer(subwords, unit))


run(main)
