from job import run
from wordorder.corpus.sets import count_overlap

run(count_overlap)
