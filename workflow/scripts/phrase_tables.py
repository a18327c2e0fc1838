from job import Job, job
from wordorder.smt.phrase_table import write_tables


@job
def main(snakemake: Job) -> None:
    settings = snakemake.params.settings
    write_tables(**snakemake.input, **snakemake.output, **settings, workers=snakemake.threads)
