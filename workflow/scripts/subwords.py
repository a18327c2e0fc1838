from job import Job, job
from wordorder.nn.subwords import save_subwords


@job
def main(snakemake: Job) -> None:
    inputs, tokeniser = snakemake.input, snakemake.params.settings
    save_subwords(snakemake.output[0], tokeniser, inputs.truecaser, inputs.codes, inputs.texts)
