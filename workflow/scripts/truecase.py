from job import Job, job
from wordorder.text.truecase import truecase_column


@job
def main(snakemake: Job) -> None:
    inputs, column = snakemake.input, snakemake.params.settings["column"]
    truecase_column(inputs.rows, column, inputs.model, snakemake.output[0], snakemake.threads)
