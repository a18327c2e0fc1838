from job import Job, job
from wordorder.nn.fitting import Fit
from wordorder.reorder.training import train_reorderer


@job
def main(snakemake: Job) -> None:
    inputs, params = snakemake.input, snakemake.params
    fit = Fit(inputs.train, inputs.dev, params.settings, snakemake.output[0], params.code)
    train_reorderer(snakemake.wildcards.kind, inputs.subwords, fit)
