from job import Job, job
from wordorder.probe.examples import write_wrd_examples
from wordorder.probe.pretrained import pretrained_speller


@job
def main(snakemake: Job) -> None:
    speller = pretrained_speller(snakemake.input.checkpoint)
    write_wrd_examples(snakemake.input.x, snakemake.input.y, speller, snakemake.output[0])
