from pathlib import Path

from job import Job, run
from wordorder.analysis.output import analyse_folder


def main(job: Job, page: Path) -> None:
    job.call(analyse_folder, folder=page.parent)


run(main)
