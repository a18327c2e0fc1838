from job import Job, job
from wordorder.probe.sampling import sample_split


@job
def main(snakemake: Job) -> None:
    sample_split(**snakemake.input, **snakemake.output, **snakemake.params.settings)
