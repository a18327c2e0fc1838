from job import Job, job
from wordorder.files import write_table
from wordorder.metrics.scoring import signatures
from wordorder.report.records import describe_inputs


@job
def main(snakemake: Job) -> None:
    describe_inputs(list(snakemake.input), snakemake.output.inputs)
    rows = ({"metric": name, "signature": text} for name, text in signatures().items())
    write_table(snakemake.output.signatures, ["metric", "signature"], rows)
