from job import Job, job
from wordorder.align.directional import align


@job
def main(snakemake: Job) -> None:
    inputs = snakemake.input
    align(inputs.sources, inputs.targets, list(snakemake.output), **snakemake.params.settings)
