from job import Job, job
from wordorder.report.records import describe_corpora, describe_il


@job
def main(snakemake: Job) -> None:
    for name, describe in ("corpus", describe_corpora), ("il", describe_il):
        describe(snakemake.input[name], snakemake.params.settings[name], snakemake.output[name])
