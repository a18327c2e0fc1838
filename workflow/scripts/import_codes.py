from job import Job, job
from wordorder.probe.sides import import_codes


@job
def main(snakemake: Job) -> None:
    import_codes(snakemake.input[0], snakemake.output[0])
