"""Store the sentence statistics of systems that write text, and tabulate their scores."""

import dataclasses
import hashlib
import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wordorder.metrics.labels import ESTIMATE, LABEL, SCORES, TESTS, Label, comparisons
from wordorder.metrics.registry import HEADLINE, TEXT_METRICS
from wordorder.metrics.summary import Statistics, by_length, difference, estimates
from wordorder.util.files import PathLike, read_json, replacing, write_json, write_table

INDEX = "index.json"


@dataclass(frozen=True)
class Run:
    """One system's output on one test set."""

    label: dict[str, Any]
    outside: bool
    signatures: dict[str, str]
    references: dict[str, str]
    """A digest of the references as each metric read them. Runs compare where theirs are equal."""


def digest(references: Iterable[Iterable[str]]) -> str:
    """Identify a set of references by their lines, in whatever order the files were named."""
    texts = sorted("\n".join(lines) for lines in references)
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def save_runs(folder: PathLike, runs: Iterable[tuple[Run, Statistics]]) -> None:
    """Write the folder, whose bytes depend only on the runs."""
    index = []
    with replacing(folder) as root:
        root.mkdir()
        for number, (run, statistics) in enumerate(runs):
            arrays = {name: np.ascontiguousarray(statistics[name]) for name in sorted(statistics)}
            np.savez_compressed(root / f"{number}.npz", allow_pickle=False, **arrays)
            index.append(dataclasses.asdict(run))
        write_json(root / INDEX, index)


def list_runs(folders: Sequence[PathLike]) -> list[tuple[Run, Path]]:
    """Return each run in the folders, with the file of its statistics."""
    return [
        (Run(**entry), Path(folder, f"{number}.npz"))
        for folder in folders
        for number, entry in enumerate(read_json(Path(folder, INDEX)))
    ]


def load_statistics(path: PathLike) -> Statistics:
    with np.load(path) as arrays:
        return dict(arrays)


def write_summaries(
    folders: Sequence[PathLike],
    scores: PathLike,
    lengths: PathLike,
    tests: PathLike,
    column: str,
    baselines: Sequence[str],
    omit: Sequence[str],
    resamples: int,
    conditions: Mapping[str, str] | None = None,
) -> None:
    """Write three tables for the runs in the folders that `score_outputs` wrote.

    Runs are tested against those that have one of `baselines` in `column` and are otherwise alike.
    `conditions` maps the conditions to keep to their names in the tables. A system's runs on a
    test set are then kept only if they cover all of those conditions.
    """
    found = list(_under(conditions, list_runs(folders))) if conditions else list_runs(folders)
    runs, loaded = [run for run, _ in found], [load_statistics(path) for _, path in found]
    metrics = [name for name in TEXT_METRICS if name not in omit]
    tested = [name for name in (*HEADLINE, "sacrebleu") if name not in omit]
    score_rows, length_rows, test_rows = [], [], []
    for run, statistics in zip(runs, loaded, strict=True):
        score_rows += [run.label | row for row in estimates(statistics, metrics, resamples)]
        length_rows += [run.label | row for row in by_length(statistics, HEADLINE, resamples)]
    pairs = {(i, j): (label, tested) for i, j, label in _pairs(runs, column, baselines)}
    for i, j in _against_the_best(runs, score_rows) if column == "system" else ():
        if not pairs.keys() & {(i, j), (j, i)}:
            pairs[i, j] = runs[i].label, ["bleu"]
    for (i, j), (label, wanted) in pairs.items():
        rows = (difference(loaded[i], loaded[j], metric, resamples) for metric in wanted)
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


def _against_the_best(runs: Sequence[Run], scores: Sequence[Label]) -> Iterator[tuple[int, int]]:
    """Pair each of the study's runs with that of the system whose BLEU is best on its test set."""
    task = operator.itemgetter("testset", "target", "condition")
    own = {n: run.label for n, run in enumerate(runs) if not run.outside}
    bleus = [row["value"] for row in scores if row["metric"] == "bleu"]
    for key in dict.fromkeys(map(task, own.values())):
        rivals = [n for n, label in own.items() if task(label) == key]
        systems = defaultdict(list)
        for n in rivals:
            systems[own[n]["system"]].append(bleus[n])
        best = max(systems, key=lambda name: np.mean(systems[name]))
        for i, j in comparisons([own[n] for n in rivals], "system", [best]):
            yield rivals[i], rivals[j]


def write_signatures(statistics: Sequence[PathLike], signatures: PathLike) -> None:
    """Write each metric's settings, once for each test set and language."""
    columns = ["testset", "language", "metric", "signature"]
    rows = dict.fromkeys(
        (run.label["testset"], run.label["target"], *entry)
        for run, _ in list_runs(statistics)
        for entry in run.signatures.items()
    )
    write_table(signatures, columns, (dict(zip(columns, row, strict=True)) for row in rows))
