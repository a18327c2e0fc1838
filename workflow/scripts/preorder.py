from job import Job, job
from wordorder.reorder.prediction import preorder_file


@job
def main(snakemake: Job) -> None:
    preorder_file(**snakemake.input, **snakemake.output, **snakemake.params.settings)
