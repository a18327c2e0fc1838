from job import run
from wordorder.translation.phrase.tuning import tune

run(tune)
