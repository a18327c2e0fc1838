from job import Job, job
from wordorder.report.records import describe_models


@job
def main(snakemake: Job) -> None:
    describe_models(list(snakemake.input), **snakemake.params.settings, **snakemake.output)
