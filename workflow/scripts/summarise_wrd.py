from job import Job, job
from wordorder.probe.summary import write_wrd_tables


@job
def main(snakemake: Job) -> None:
    write_wrd_tables(**snakemake.input, outputs=dict(snakemake.output), **snakemake.params.settings)
