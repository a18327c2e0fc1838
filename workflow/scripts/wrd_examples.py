from job import Job, job
from wordorder.probe.examples import own_speller, write_wrd_examples


@job
def main(snakemake: Job) -> None:
    speller = own_speller(snakemake.input.subwords, **snakemake.params.settings)
    write_wrd_examples(
        snakemake.input.x, snakemake.input.y, speller, snakemake.output[0], snakemake.threads
    )
