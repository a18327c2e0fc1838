from job import Job, job
from wordorder.reorder.examples import write_reordering_examples


@job
def main(snakemake: Job) -> None:
    inputs, settings = snakemake.input, snakemake.params.settings
    write_reordering_examples(
        inputs.text,
        inputs.order,
        inputs.subwords,
        snakemake.output[0],
        **settings,
        workers=snakemake.threads,
    )
