from job import Job, job
from wordorder.probe.sides import write_sides


@job
def main(snakemake: Job) -> None:
    write_sides(**snakemake.input, **snakemake.output, **snakemake.params.settings)
