from job import Job, job
from wordorder.smt.kneser_ney import estimate


@job
def main(snakemake: Job) -> None:
    estimate(list(snakemake.input), snakemake.output[0], **snakemake.params.settings)
