from job import Job, run_job
from wordorder.metrics.runs import write_summaries


@run_job
def main(job: Job) -> None:
    write_summaries(
        job.inputs("statistics"),
        scores=job.output("scores"),
        lengths=job.output("lengths"),
        tests=job.output("tests"),
        column=job.setting("column", str),
        baselines=job.setting("baselines", list[str]),
        omit=job.setting("omit", list[str]),
        resamples=job.setting("resamples", int),
        conditions=job.setting("conditions", dict[str, str]),
    )
    job.output("key").write_text(job.setting("key", str))
