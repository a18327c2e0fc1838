from job import Job, job
from wordorder.probe.sides import import_instances


@job
def main(snakemake: Job) -> None:
    import_instances(snakemake.input.x, snakemake.input.y, *snakemake.output)
