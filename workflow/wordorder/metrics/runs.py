"""Tables of scores for a set of systems that write text."""

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from wordorder.metrics.aggregates import HEADLINE, METRICS
from wordorder.metrics.labels import ESTIMATE, LABEL, SCORES, TESTS, Label, comparisons
from wordorder.metrics.statistics_folder import Run, list_runs, load_statistics
from wordorder.metrics.summary import by_length, differences, estimates
from wordorder.util.files import PathLike, write_table


def write_summaries(
    folders: Sequence[PathLike],
    *,
    scores: PathLike,
    lengths: PathLike,
    tests: PathLike,
    column: str,
    baselines: Sequence[str],
    omit: Collection[str],
    resamples: int,
    conditions: Mapping[str, str] | None = None,
) -> None:
    """Write three tables for the runs in the folders that `score_outputs` wrote.

    Runs are tested against those that have one of `baselines` in `column` and are otherwise alike.
    `conditions` maps the conditions to keep to their names in the tables. A system's runs on a
    test set are then kept only if they cover all of those conditions.
    """
    found = list_runs(folders)
    if conditions:
        found = list(_under(conditions, found))
    runs, loaded = [run for run, _ in found], [load_statistics(path) for _, path in found]
    metrics = [name for name in METRICS if name not in omit]
    tested = [name for name in (*HEADLINE, "sacrebleu") if name not in omit]
    score_rows, length_rows, test_rows = [], [], []
    for run, statistics in zip(runs, loaded, strict=True):
        score_rows += [run.label | row for row in estimates(statistics, metrics, resamples)]
        length_rows += [run.label | row for row in by_length(statistics, HEADLINE, resamples)]
    for i, j, label in _pairs(runs, column, baselines):
        rows = differences(loaded[i], loaded[j], tested, resamples)
        test_rows += [{**label, "baseline": runs[j].label[column], **row} for row in rows]
    write_table(scores, SCORES, score_rows)
    write_table(lengths, [*LABEL, "length", *ESTIMATE], length_rows)
    write_table(tests, TESTS, test_rows)


def _under(
    conditions: Mapping[str, str], found: Sequence[tuple[Run, Path]]
) -> Iterator[tuple[Run, Path]]:
    def rest(run: Run) -> tuple[object, ...]:
        return tuple(run.label[key] for key in LABEL if key != "condition")

    covered = defaultdict(set)
    for run, _ in found:
        covered[rest(run)].add(run.label["condition"])
    for run, path in found:
        if run.label["condition"] in conditions and covered[rest(run)] >= set(conditions):
            label = run.label | {"condition": conditions[run.label["condition"]]}
            yield dataclasses.replace(run, label=label), path


def _pairs(
    runs: Sequence[Run], column: str, baselines: Sequence[str]
) -> Iterator[tuple[int, int, Label]]:
    """Yield the indices of a run and its baseline, and the label of their test.

    An outside system has no seed, so it meets each of a baseline's, and is no baseline itself.
    """
    own = [number for number, run in enumerate(runs) if not run.outside]
    for i, j in comparisons([runs[number].label for number in own], column, baselines):
        yield own[i], own[j], runs[own[i]].label
    others = [key for key in LABEL if key not in (column, "seed")]
    for i, run in enumerate(runs):
        for j in own if run.outside else ():
            label = runs[j].label
            if label[column] in baselines and all(label[key] == run.label[key] for key in others):
                yield i, j, run.label | {"seed": label["seed"]}


def write_signatures(statistics: Sequence[PathLike], signatures: PathLike) -> None:
    """Write each metric's settings, once for each test set and language."""
    columns = ["testset", "language", "metric", "signature"]
    rows = dict.fromkeys(
        (run.label["testset"], run.label["target"], *entry)
        for run, _ in list_runs(statistics)
        for entry in run.signatures.items()
    )
    write_table(signatures, columns, (dict(zip(columns, row, strict=True)) for row in rows))
