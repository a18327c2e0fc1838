from job import run
from wordorder.metrics.collection import collect_scores

run(collect_scores)
