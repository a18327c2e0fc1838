from job import Job, job
from wordorder.corpus.split import split_corpus


@job
def main(snakemake: Job) -> None:
    external, outputs = dict(snakemake.input), dict(snakemake.output)
    train, stats = external.pop("train"), outputs.pop("stats")
    name = snakemake.wildcards.corpus
    split_corpus(train, external, outputs, stats, name=name, **snakemake.params.settings)
