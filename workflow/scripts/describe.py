from job import run
from wordorder.metrics.runs import write_signatures
from wordorder.report import records

run(records.describe_counts, records.describe_models, records.describe_inputs, write_signatures)
