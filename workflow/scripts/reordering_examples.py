from job import run
from wordorder.reorder.examples import write_reordering_examples

run(write_reordering_examples, each=["text", "orders", "folder"])
