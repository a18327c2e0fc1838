from job import Job, job
from wordorder.smt.preorder import permute_links


@job
def main(snakemake: Job) -> None:
    permute_links(**snakemake.input, output=snakemake.output[0], **snakemake.params.settings)
