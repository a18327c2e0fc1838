from job import Job, job
from wordorder.report.page import write_page
from wordorder.report.results import Results


@job
def main(snakemake: Job) -> None:
    inputs, settings = snakemake.input, snakemake.params.settings
    results = Results.load(settings["study"], inputs.tables)
    write_page(results, inputs.figures, inputs.template, snakemake.output[0], settings["examples"])
