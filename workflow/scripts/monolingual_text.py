from job import Job, job
from wordorder.corpus.monolingual import clean_monolingual


@job
def main(snakemake: Job) -> None:
    clean_monolingual(**snakemake.input, **snakemake.output, **snakemake.params.settings)
