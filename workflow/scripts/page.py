from collections.abc import Sequence
from pathlib import Path

from job import Job, run
from wordorder.config.sections import Study
from wordorder.report.figures import write_figures
from wordorder.report.page import write_page
from wordorder.report.results import Results
from wordorder.report.tables import write_tables


def main(job: Job, study: Study, scores: Sequence[Path], counts: Sequence[Path]) -> None:
    results = Results.load(study, [*scores, *counts])
    for write in write_tables, write_figures, write_page:
        job.call(write, results=results)


run(main)
