from job import run
from wordorder.translation.system import translate_sets

run(translate_sets)
