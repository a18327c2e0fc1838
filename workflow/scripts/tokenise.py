from job import Job, job
from wordorder.text.tokenise import tokenise_rows


@job
def main(snakemake: Job) -> None:
    languages = snakemake.params.settings["languages"]
    tokenise_rows(snakemake.input.rows, snakemake.output[0], languages, snakemake.threads)
