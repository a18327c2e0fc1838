from job import Job, run_job
from wordorder.align.quality import write_quality
from wordorder.config.sections import Policy
from wordorder.metrics.labels import Label


@run_job
def main(job: Job) -> None:
    files = zip(*map(job.inputs, ["sources", "targets", "human", "links"]), strict=True)
    write_quality(
        zip(files, job.setting("runs", list[Label]), strict=True),
        job.setting("policy", Policy),
        job.setting("resamples", int),
        scores=job.output("scores"),
        tests=job.output("tests"),
    )
    job.output("key").write_text(job.setting("key", str))
