from job import Job, run
from wordorder.metrics.labels import REMARKS, SCORES, TESTS, collect_scores, write_key


def main(job: Job) -> None:
    for kind, columns in {"scores": SCORES, "tests": TESTS, "remarks": REMARKS}.items():
        collect_scores(job.files[f"each_{kind}"], job.files[kind][0], columns)


run(main, write_key)
