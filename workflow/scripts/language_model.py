from job import run
from wordorder.lm.kneser_ney import estimate

run(estimate)
