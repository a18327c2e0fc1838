from job import run
from wordorder.corpus.monolingual import clean_monolingual

run(clean_monolingual)
