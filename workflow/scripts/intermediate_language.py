from job import Job, job
from wordorder.align.il import Policy, write_il


@job
def main(snakemake: Job) -> None:
    settings = snakemake.params.settings
    policy = Policy(**settings["policy"])
    write_il(**snakemake.input, flip=settings["flip"], policy=policy, **snakemake.output)
