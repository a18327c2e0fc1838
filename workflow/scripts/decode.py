from job import Job, job
from wordorder.smt.stack_decoder import SearchSettings, translate


@job
def main(snakemake: Job) -> None:
    search, output = SearchSettings(**snakemake.params.settings), snakemake.output[0]
    translate(**snakemake.input, output=output, settings=search, workers=snakemake.threads)
