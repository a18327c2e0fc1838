from job import run
from wordorder.corpus.sets import write_column
from wordorder.text.truecase import truecase_column

run(truecase_column, write_column)
