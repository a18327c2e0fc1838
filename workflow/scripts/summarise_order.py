from job import run
from wordorder.align.order_quality import write_order_quality
from wordorder.metrics.collection import write_key

run(write_order_quality, write_key)
