from job import run
from wordorder.translation.phrase.table.lexical import write_lexical_tables
from wordorder.translation.phrase.table.phrase_table import build_phrase_table

run(write_lexical_tables, build_phrase_table)
