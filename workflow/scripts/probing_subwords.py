from job import run
from wordorder.text.subwords import save_subwords

run(save_subwords)
