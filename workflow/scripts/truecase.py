from collections.abc import Sequence
from pathlib import Path

from job import Job, run
from wordorder.corpus.clean import write_column
from wordorder.text.pipeline import save_pipeline, write_habits
from wordorder.text.profile import Profile
from wordorder.text.truecase import learn_truecaser, truecase_column
from wordorder.util.files import read_tokens


def main(
    job: Job, rows: Sequence[Path], text: Sequence[Path], pipeline: Path, profile: Path
) -> None:
    job.call(learn_truecaser, rows=rows[0])
    job.each(truecase_column, "rows", "text")
    job.each(write_column, "raw", "raw_text")
    job.call(write_habits)
    job.call(save_pipeline, folder=pipeline, codes=None)
    Profile.learn(read_tokens(text[0])).save(profile)


run(main)
