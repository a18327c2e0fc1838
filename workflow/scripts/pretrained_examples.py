from pathlib import Path

from job import Job, run
from wordorder.nn.folder import TEXT
from wordorder.probe.examples import write_wrd_examples
from wordorder.probe.pretrained import pretrained_tokenizer


def main(job: Job, checkpoint: Path) -> None:
    tokenizer = pretrained_tokenizer(checkpoint / TEXT)
    job.each(write_wrd_examples, "x", "y", "folder", tokenizer=tokenizer)


run(main)
