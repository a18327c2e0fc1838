from collections.abc import Sequence
from pathlib import Path

from job import Job, run
from wordorder.align.reading import import_gold
from wordorder.config.sections import Language
from wordorder.text.truecase import truecase_column


def main(
    job: Job, truecasers: Sequence[Path], texts: Sequence[Path], languages: list[Language]
) -> None:
    job.call(import_gold)
    for column, (model, text, language) in enumerate(
        zip(truecasers, texts, languages, strict=True)
    ):
        job.call(truecase_column, column=column, truecaser=model, text=text, language=language)


run(main)
