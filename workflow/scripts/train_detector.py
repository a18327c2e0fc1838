from job import Job, job, training
from wordorder.nn.train.fitting import Fit
from wordorder.probe.training import train_detector


@job
def main(snakemake: Job) -> None:
    encoder = {name: path for name, path in snakemake.input.items() if name not in ("train", "dev")}
    train_detector(snakemake.wildcards.condition, Fit(**training(snakemake)), **encoder)
