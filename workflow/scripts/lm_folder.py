from job import run
from wordorder.reorder.lm_folder import write_lm_folder

run(write_lm_folder)
