from job import Job, job
from wordorder.align.symmetrise import symmetrise_files


@job
def main(snakemake: Job) -> None:
    forward, reverse = snakemake.input
    symmetrise_files(forward, reverse, snakemake.output[0], snakemake.threads)
