from job import Job, job
from wordorder.probe.translation import translate_file


@job
def main(snakemake: Job) -> None:
    inputs = snakemake.input
    translate_file(inputs.model, inputs.text, snakemake.output[0], **snakemake.params.settings)
