from job import Job, run_job
from wordorder.config.sections import Phrases
from wordorder.smt.phrases.lexical import write_lexical_tables
from wordorder.smt.phrases.phrase_table import build_phrase_table


@run_job
def main(job: Job) -> None:
    source, target, links = job.input("source"), job.input("target"), job.input("links")
    backward, forward = job.output("source_given_target"), job.output("target_given_source")
    flip = job.setting("flip", bool)
    write_lexical_tables(
        source, target, links, flip=flip, source_given_target=backward, target_given_source=forward
    )
    build_phrase_table(
        source,
        target,
        links,
        flip=flip,
        source_given_target=backward,
        target_given_source=forward,
        settings=job.setting("phrases", Phrases),
        folder=job.output("table"),
        workers=job.threads,
    )
