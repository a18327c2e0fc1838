from job import run
from wordorder.lm.ngram import pack_language_model

run(pack_language_model)
