from job import run
from wordorder.sources.read import read_sources

run(read_sources)
