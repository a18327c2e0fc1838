from pathlib import Path

from job import Job, run
from wordorder.nn.folder import PARTS, PHRASE_BASED, writing_folder


def main(job: Job, model: Path, description: dict[str, object]) -> None:
    contents = {name: job.files[part][0] for part, name in PARTS.items() if part in job.files}
    with writing_folder(model, {"kind": PHRASE_BASED, **description}, contents):
        pass


run(main)
