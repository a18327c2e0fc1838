from job import Job, job
from wordorder.metrics.scoring import signatures
from wordorder.report.records import describe_inputs
from wordorder.util.files import write_table


@job
def main(snakemake: Job) -> None:
    describe_inputs(list(snakemake.input), snakemake.output.inputs)
    rows = ({"metric": name, "signature": text} for name, text in signatures().items())
    write_table(snakemake.output.signatures, ["metric", "signature"], rows)
