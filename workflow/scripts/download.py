from job import Job, job, mirror
from wordorder.sources.download import fetch


@job
def main(snakemake: Job) -> None:
    checksums = dict(snakemake.params.settings)
    fetch(checksums.pop("url"), snakemake.output[0], checksums, mirror(snakemake))
