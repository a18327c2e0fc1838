from pathlib import Path

from job import Job, run
from wordorder.sources.download import fetch_dataset
from wordorder.util.files import write_json


def main(job: Job, listing: Path) -> None:
    write_json(listing, job.call(fetch_dataset, folder=listing.parent))


run(main)
