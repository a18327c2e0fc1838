from job import run
from wordorder.reorder.examples import write_ranked_examples

run(write_ranked_examples, each=["other", "text", "links", "folder"])
