from job import Job, job
from wordorder.probe.sampling import move_one_word


@job
def main(snakemake: Job) -> None:
    move_one_word(snakemake.input[0], snakemake.output[0], **snakemake.params.settings)
