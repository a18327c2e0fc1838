from job import Job, job
from wordorder.text.truecase import learn_truecaser


@job
def main(snakemake: Job) -> None:
    learn_truecaser(snakemake.input[0], output=snakemake.output[0], **snakemake.params.settings)
