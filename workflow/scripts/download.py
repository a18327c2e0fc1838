from job import run
from wordorder.sources.download import fetch

run(fetch)
