from job import Job, job
from wordorder.align.supplied import select_links


@job
def main(snakemake: Job) -> None:
    select_links(**snakemake.input, output=snakemake.output[0])
