from job import run
from wordorder.align.corpus import align_shard

run(align_shard)
