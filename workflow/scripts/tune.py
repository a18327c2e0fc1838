from job import Job, job
from wordorder.smt.stack_decoder import SearchSettings
from wordorder.smt.tuning import tune


@job
def main(snakemake: Job) -> None:
    options = dict(snakemake.params.settings, workers=snakemake.threads)
    search = SearchSettings(**options.pop("search"))
    tune(**snakemake.input, **snakemake.output, settings=search, **options)
