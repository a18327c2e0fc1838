from job import Job, job
from wordorder.corpus.bpe import learn_codes


@job
def main(snakemake: Job) -> None:
    learn_codes(list(snakemake.input), snakemake.params.settings["merges"], snakemake.output[0])
