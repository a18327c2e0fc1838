from job import run
from wordorder.probe.sampling import move_one_word

run(move_one_word)
