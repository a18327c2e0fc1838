from job import run
from wordorder.reorder.prediction import reorder_sets

run(reorder_sets)
