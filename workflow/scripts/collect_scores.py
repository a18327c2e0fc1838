from job import Job, job
from wordorder.metrics.collection import collect_scores


@job
def main(snakemake: Job) -> None:
    collect_scores(list(snakemake.input), snakemake.output[0])
