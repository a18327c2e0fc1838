from job import Job, job
from wordorder.probe.examples import write_wrd_examples
from wordorder.probe.pretrained import pretrained_tokenizer


@job
def main(snakemake: Job) -> None:
    tokenizer = pretrained_tokenizer(snakemake.input.checkpoint)
    write_wrd_examples(snakemake.input.x, snakemake.input.y, tokenizer, snakemake.output[0])
