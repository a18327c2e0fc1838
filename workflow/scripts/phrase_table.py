from job import Job, run
from wordorder.translation.phrase.table.lexical import write_lexical_tables
from wordorder.translation.phrase.table.phrase_table import build_phrase_table


def main(job: Job) -> None:
    job.call(write_lexical_tables)
    job.call(build_phrase_table)


run(main)
