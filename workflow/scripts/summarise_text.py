from job import run
from wordorder.metrics.collection import write_key
from wordorder.metrics.runs import write_summaries

run(write_summaries, write_key)
