from job import Job, run
from wordorder.align.quality import write_quality
from wordorder.metrics.labels import Label, write_key


def main(job: Job, runs: list[Label]) -> None:
    files = zip(*map(job.files.__getitem__, ["sources", "targets", "human", "links"]), strict=True)
    job.call(write_quality, corpora=zip(files, runs, strict=True))


run(main, write_key)
