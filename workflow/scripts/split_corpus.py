from job import Job, run_job
from wordorder.config.sections import Cleaning, Holdout, Language
from wordorder.corpus.sets import write_raw_rows
from wordorder.corpus.split import split_corpus


@run_job
def main(job: Job) -> None:
    external = {name: path for name in ("dev", "test") if (path := job.optional_input(name))}
    splits = {name: job.output(name) for name in ("train", "dev", "test")}
    split_corpus(
        job.input("train"),
        external,
        splits,
        job.output("stats"),
        name=job.setting("name", str),
        holdout=job.setting("holdout", Holdout),
        cleaning=job.setting("cleaning", Cleaning),
        languages=job.setting("languages", list[Language]),
        seed=job.setting("seed", int),
    )
    write_raw_rows(
        job.input("raw"), job.input("train"), [splits["dev"], splits["test"]], job.outputs("raw")
    )
