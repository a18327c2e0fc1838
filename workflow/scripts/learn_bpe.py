from job import run
from wordorder.text.bpe import learn_codes

run(learn_codes)
