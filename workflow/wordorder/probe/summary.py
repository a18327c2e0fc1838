"""Tables of WRD accuracy: overall, by layer, by distance and by broken word, and paired tests."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from wordorder.metrics.bootstrap import Array, interval, paired_test
from wordorder.metrics.labels import ESTIMATE, LABEL, SCORES, TESTS, Label, comparisons
from wordorder.probe.accuracy import METRICS, chance, hits
from wordorder.probe.instances import read_instances
from wordorder.probe.moves import Move, breaks_word, undo
from wordorder.util.files import PathLike, read_json, write_table

Row = dict[str, Any]

DISTANCES = {"1": 1, "2": 2, "3-4": 4, "5-7": 7, "8-10": 10, "11-20": 20, "21+": np.inf}
"""Each bin's name and longest distance."""

TABLES = {
    "scores": SCORES,
    "layers": [*LABEL, "parameters", "layer", "chosen", *ESTIMATE, "causal", "best_step"],
    "distances": [*LABEL, "distance", *ESTIMATE],
    "breaks": [*LABEL, "word", *ESTIMATE],
    "tests": TESTS,
}
"""The columns of each."""


def _percentage(sums: Array) -> Array:
    return 100 * sums[..., 0] / sums[..., 1]


class TestSet:
    """Instances, grouped by sentence: those of one sentence are not independent."""

    def __init__(self, x: PathLike, y: PathLike, resamples: int) -> None:
        self.instances, self._resamples = list(read_instances(x, y)), resamples
        sentences = [" ".join(undo(*instance)) for instance in self.instances]
        numbers = {sentence: number for number, sentence in enumerate(dict.fromkeys(sentences))}
        self._sentences = np.array([numbers[sentence] for sentence in sentences])
        distances = [instance.move.distance for instance in self.instances]
        bins = np.searchsorted(list(DISTANCES.values()), distances)
        broken = np.array(list(map(breaks_word, self.instances)))
        self.subsets = {
            "distance": {name: bins == number for number, name in enumerate(DISTANCES)},
            "word": {"whole": ~broken, "broken": broken},
        }

    def _by_sentence(self, right: Array, chosen: Array | slice = slice(None)) -> Array:
        groups = self._sentences[chosen]
        rows = np.column_stack([np.bincount(groups, right[chosen]), np.bincount(groups)])
        return rows[rows[:, 1] > 0]

    def estimates(
        self, right: Array, metrics: Sequence[str], chosen: Array | slice = slice(None)
    ) -> Iterator[Row]:
        for name in metrics if (n := len(right[chosen])) else ():
            rows = self._by_sentence(right[:, METRICS.index(name)], chosen)
            estimate = interval(rows, _percentage, self._resamples)._asdict()
            yield {"metric": name, **{k: round(v, 2) for k, v in estimate.items()}, "n": n}

    def compare(self, right: Array, baseline: Array) -> Row:
        ours, theirs = (self._by_sentence(r[:, METRICS.index("both")]) for r in (right, baseline))
        *difference, p = paired_test(ours, theirs, _percentage, self._resamples)
        scores = {k: round(v, 2) for k, v in zip(("delta", "low", "high"), difference, strict=True)}
        return {"metric": "both", **scores, "p": float(f"{p:.3g}"), "n": len(right)}


def _pairs(runs: Sequence[Label], causal: Sequence[bool]) -> Iterator[tuple[int, int, str]]:
    """Test each run against chance, the encoders before it, and its random-weight control.

    A causal encoder's detector gets other input, so it is no rival of the others.
    """
    systems = list(dict.fromkeys(run["system"] for run in runs))
    for i, j in comparisons(runs, "system", systems):
        if causal[i] == causal[j]:
            yield i, j, runs[j]["system"]
    for i, run in enumerate(runs):
        for j, other in enumerate(runs):
            twins = all(run[key] == other[key] for key in ("system", "seed"))
            if run["condition"] and not other["condition"]:
                yield i, j, "chance"
            elif twins and other["condition"] == "untrained" != run["condition"]:
                yield i, j, "untrained"


def _tabulate(
    test: TestSet, name: str, detectors: Sequence[PathLike], runs: Sequence[Label]
) -> Iterator[tuple[str, Row]]:
    """Yield one test set's rows, each with its table. The first run is chance."""
    results, causal = [chance(test.instances)], [False]
    for folder, run in zip(detectors, runs[1:], strict=True):
        choice = read_json(Path(folder, "choice.json"))
        causal.append(choice["causal"])
        for layer, step, moves in zip(
            choice["layers"],
            choice["best_steps"],
            np.load(Path(folder, f"{name}.npy")),
            strict=True,
        ):
            right = hits(test.instances, map(Move._make, moves.tolist()))
            chosen = {"layer": layer, "chosen": int(layer == choice["layer"]), "best_step": step}
            chosen |= {"parameters": choice["parameters"], "causal": int(choice["causal"])}
            yield from (("layers", {**run, **chosen, **e}) for e in test.estimates(right, METRICS))
            if chosen["chosen"]:
                results.append(right)
    for run, right in zip(runs, results, strict=True):
        yield from (("scores", {**run, **row}) for row in test.estimates(right, METRICS))
        for table, column in ("distances", "distance"), ("breaks", "word"):
            for value, subset in test.subsets[column].items():
                rows = test.estimates(right, ["both"], subset)
                yield from ((table, {**run, column: value, **row}) for row in rows)
    for i, j, baseline in _pairs(runs, causal):
        yield "tests", {**runs[i], "baseline": baseline, **test.compare(results[i], results[j])}


def write_wrd_tables(
    xs: Sequence[PathLike],
    ys: Sequence[PathLike],
    detectors: Sequence[PathLike],
    outputs: Mapping[str, PathLike],
    *,
    runs: Sequence[Label],
    resamples: int,
) -> None:
    """Score the folders that `detect` wrote. `runs` has the label of chance, then each folder's."""
    tables: dict[str, list[Row]] = {table: [] for table in TABLES}
    for x, y in zip(xs, ys, strict=True):
        name = Path(x).stem
        labels = [{**run, "testset": f"{runs[0]['corpus']}/{name}"} for run in runs]
        for table, row in _tabulate(TestSet(x, y, resamples), name, detectors, labels):
            tables[table].append(row)
    for table, rows in tables.items():
        write_table(outputs[table], TABLES[table], rows)
