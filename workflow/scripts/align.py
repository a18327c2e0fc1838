from job import run
from wordorder.align.corpus import align_splits

run(align_splits)
