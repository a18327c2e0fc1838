from job import run
from wordorder.metrics.evaluation import score_outputs

run(score_outputs)
