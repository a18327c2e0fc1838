from job import Job, run_job
from wordorder.align.order_quality import write_order_quality
from wordorder.config.sections import Policy
from wordorder.metrics.labels import OrderedSet


@run_job
def main(job: Job) -> None:
    write_order_quality(
        job.setting("sets", list[OrderedSet]),
        job.setting("policy", Policy),
        job.setting("resamples", int),
        scores=job.output("scores"),
        tests=job.output("tests"),
    )
    job.output("key").write_text(job.setting("key", str))
