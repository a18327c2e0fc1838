from job import run
from wordorder.reorder.prediction import order_sets

run(order_sets)
