from job import Job, job
from wordorder.probe.detection import detect


@job
def main(snakemake: Job) -> None:
    detect(**snakemake.input, folder=snakemake.output[0], **snakemake.params.settings)
