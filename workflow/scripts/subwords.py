from job import run
from wordorder.text.bpe import learn_codes
from wordorder.text.subwords import save_subwords

run(learn_codes, save_subwords)
