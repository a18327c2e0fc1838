from job import Job, job, training
from wordorder.nn.train.fitting import Fit
from wordorder.reorder.training import train_reorderer


@job
def main(snakemake: Job) -> None:
    kind = snakemake.params.settings["kind"]
    train_reorderer(kind, snakemake.input.subwords, Fit(**training(snakemake)))
