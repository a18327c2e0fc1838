from collections.abc import Sequence
from pathlib import Path

from job import run
from wordorder.metrics.collection import collect_scores, write_key
from wordorder.metrics.labels import TESTS


def main(
    each_scores: Sequence[Path], each_tests: Sequence[Path], scores: Path, tests: Path
) -> None:
    collect_scores(each_scores, scores)
    collect_scores(each_tests, tests, TESTS)


run(main, write_key)
