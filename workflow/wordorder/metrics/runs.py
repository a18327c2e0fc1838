"""Tables of scores for a set of systems that write text."""

from collections.abc import Collection, Mapping, Sequence

from wordorder.metrics.labels import ESTIMATE, LABEL, SCORES, TESTS, Label, comparisons
from wordorder.metrics.scoring import METRICS, load_statistics
from wordorder.metrics.summary import by_length, compare, estimates
from wordorder.util.files import PathLike, write_table

HEADLINE = ("bleu", "chrf", "ter", "ribes")


def write_summaries(
    files: Sequence[PathLike],
    outputs: Mapping[str, PathLike],
    *,
    runs: Sequence[Label],
    column: str,
    baselines: Sequence[str],
    omit: Collection[str],
    resamples: int,
) -> None:
    """Write `scores`, `lengths` and `tests` for the runs whose statistics are in `files`.

    Runs are tested against those that have one of `baselines` in `column` and are otherwise alike.
    """
    metrics = [name for name in METRICS if name not in omit]
    loaded = list(map(load_statistics, files))
    scores, lengths, tests = [], [], []
    for run, statistics in zip(runs, loaded, strict=True):
        scores += [{**run, **row} for row in estimates(statistics, metrics, resamples)]
        lengths += [{**run, **row} for row in by_length(statistics, HEADLINE, resamples)]
    for i, j in comparisons(runs, column, baselines):
        rows = compare(loaded[i], loaded[j], HEADLINE, resamples)
        tests += [{**runs[i], "baseline": runs[j][column], **row} for row in rows]
    write_table(outputs["scores"], SCORES, scores)
    write_table(outputs["lengths"], [*LABEL, "length", *ESTIMATE], lengths)
    write_table(outputs["tests"], TESTS, tests)
