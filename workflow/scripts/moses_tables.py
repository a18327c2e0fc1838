from job import run
from wordorder.translation.phrase.table.moses_tables import write_moses_tables

run(write_moses_tables)
