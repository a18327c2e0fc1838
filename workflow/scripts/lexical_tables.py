from job import Job, job
from wordorder.smt.lexical import write_lexical_tables


@job
def main(snakemake: Job) -> None:
    write_lexical_tables(**snakemake.input, **snakemake.output, **snakemake.params.settings)
