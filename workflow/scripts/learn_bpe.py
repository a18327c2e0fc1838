from job import Job, job
from wordorder.text.bpe import learn_codes


@job
def main(snakemake: Job) -> None:
    merges = snakemake.params.settings["merges"]
    learn_codes(list(snakemake.input), merges, snakemake.output[0], snakemake.threads)
