from job import Job, job, training
from wordorder.nn.train.fitting import Fit
from wordorder.probe.translator import train_translator


@job
def main(snakemake: Job) -> None:
    source, target = snakemake.input.subwords
    train_translator(source, target, Fit(**training(snakemake)))
