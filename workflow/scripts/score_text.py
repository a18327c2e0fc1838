from job import Job, job
from wordorder.metrics.scoring import save_statistics, sentence_statistics
from wordorder.util.files import read_lines


@job
def main(snakemake: Job) -> None:
    hypotheses = list(read_lines(snakemake.input.hypotheses))
    references = list(read_lines(snakemake.input.references))
    save_statistics(snakemake.output[0], sentence_statistics(hypotheses, references))
