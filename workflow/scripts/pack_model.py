from job import Job, job
from wordorder.smt.model import pack


@job
def main(snakemake: Job) -> None:
    pack(**snakemake.input, output=snakemake.output[0])
