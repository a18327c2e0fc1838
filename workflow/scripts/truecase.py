from collections.abc import Sequence
from pathlib import Path

from job import Job, run
from wordorder.corpus.clean import write_column
from wordorder.text.pipeline import save_pipeline, write_conventions
from wordorder.text.profile import Profile
from wordorder.text.truecase import learn_truecaser, truecase_column
from wordorder.util.files import read_tokens, write_json


def main(
    job: Job, rows: Sequence[Path], text: Sequence[Path], pipeline: Path, profile: Path
) -> None:
    job.call(learn_truecaser, rows=rows[0])
    for step in truecase_column, write_column, write_conventions:
        job.call(step)
    job.call(save_pipeline, folder=pipeline, codes=None)
    write_json(profile, vars(Profile.learn(read_tokens(text[0]))))


run(main)
