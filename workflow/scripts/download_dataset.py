from pathlib import Path

from job import Job, job, mirror
from wordorder.sources.mtdata import fetch_dataset
from wordorder.util.files import write_json


@job
def main(snakemake: Job) -> None:
    listing, languages = Path(snakemake.output[0]), snakemake.wildcards.languages.split("+")
    sources = fetch_dataset(
        snakemake.wildcards.dataset, languages, listing.parent, mirror(snakemake)
    )
    write_json(listing, sources)
