from job import run
from wordorder.align.alignment import align_splits

run(align_splits)
