from job import Job, run_job
from wordorder.smt.phrases.moses_tables import write_moses_tables


@run_job
def main(job: Job) -> None:
    write_moses_tables(
        job.input("table"),
        job.inputs("texts"),
        phrase_table=job.output("phrase_table"),
        reordering_table=job.output("reordering_table"),
    )
