from job import run
from wordorder.analysis.output import analyse_folder

run(analyse_folder)
