from job import Job, job
from wordorder.probe.examples import own_tokenizer, write_wrd_examples


@job
def main(snakemake: Job) -> None:
    tokenizer = own_tokenizer(snakemake.input.subwords, **snakemake.params.settings)
    write_wrd_examples(
        snakemake.input.x, snakemake.input.y, tokenizer, snakemake.output[0], snakemake.threads
    )
