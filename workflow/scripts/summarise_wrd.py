from job import Job, run
from wordorder.metrics.labels import write_key
from wordorder.probe.summary import TABLES, write_wrd_tables


def main(job: Job) -> None:
    job.call(write_wrd_tables, outputs={table: job.files[table][0] for table in TABLES})


run(main, write_key)
