from job import Job, job
from wordorder.files import read_table, write_table
from wordorder.metrics.columns import SCORES


@job
def main(snakemake: Job) -> None:
    rows = (row for table in snakemake.input for row in read_table(table))
    write_table(snakemake.output[0], SCORES, rows)
