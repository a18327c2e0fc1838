from job import Job, run
from wordorder.metrics.collection import collect_scores, write_key
from wordorder.metrics.labels import REMARKS, SCORES, TESTS


def main(job: Job) -> None:
    for kind, columns in {"scores": SCORES, "tests": TESTS, "remarks": REMARKS}.items():
        collect_scores(job.files[f"each_{kind}"], *job.files[kind], columns)


run(main, write_key)
