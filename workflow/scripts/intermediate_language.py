from job import run
from wordorder.align.il import write_il

run(write_il, each=["source", "target", "links", "text", "order", "stats"])
