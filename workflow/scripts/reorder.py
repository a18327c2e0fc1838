from job import Job, job
from wordorder.reorder.prediction import reorder_file


@job
def main(snakemake: Job) -> None:
    inputs = snakemake.input
    reorder_file(inputs.model, inputs.text, snakemake.output[0], **snakemake.params.settings)
