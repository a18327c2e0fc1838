from pathlib import Path

from job import Job, run
from wordorder.probe.training import probe_checkpoint, probe_new_encoder, probe_translator


def main(job: Job, checkpoint: Path | None = None, translator: Path | None = None) -> None:
    job.call(
        probe_checkpoint if checkpoint else probe_translator if translator else probe_new_encoder
    )


run(main)
