from job import Job, job
from wordorder.metrics.runs import write_summaries


@job
def main(snakemake: Job) -> None:
    write_summaries(list(snakemake.input), dict(snakemake.output), **snakemake.params.settings)
