from job import Job, job
from wordorder.text.subwords import save_subwords


@job
def main(snakemake: Job) -> None:
    tokeniser = snakemake.params.settings
    save_subwords(snakemake.output[0], tokeniser, **snakemake.input, workers=snakemake.threads)
