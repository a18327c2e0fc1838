from job import Job, job
from wordorder.report.figures import write_figures
from wordorder.report.results import Results


@job
def main(snakemake: Job) -> None:
    write_figures(Results.load(snakemake.params.settings, snakemake.input), **snakemake.output)
