from job import run
from wordorder.probe.ngram import estimate

run(estimate)
