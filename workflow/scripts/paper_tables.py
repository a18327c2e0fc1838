from job import Job, job
from wordorder.report.results import Results
from wordorder.report.tables import write_tables


@job
def main(snakemake: Job) -> None:
    write_tables(Results.load(snakemake.params.settings, snakemake.input), **snakemake.output)
