from job import Job, job
from wordorder.text.subwords import write_translation_examples


@job
def main(snakemake: Job) -> None:
    write_translation_examples(
        **snakemake.input, folder=snakemake.output[0], workers=snakemake.threads
    )
