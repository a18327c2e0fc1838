from job import Job, run_job
from wordorder.metrics.labels import Label
from wordorder.probe.summary import TABLES, write_wrd_tables


@run_job
def main(job: Job) -> None:
    write_wrd_tables(
        job.inputs("xs"),
        job.inputs("ys"),
        job.inputs("detectors"),
        {table: job.output(table) for table in TABLES},
        runs=job.setting("runs", list[Label]),
        resamples=job.setting("resamples", int),
    )
    job.output("key").write_text(job.setting("key", str))
