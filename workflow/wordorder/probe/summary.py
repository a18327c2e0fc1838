"""Tables of WRD accuracy: overall, by layer, by distance and by broken word, and paired tests.

The code lengths join the scores, under the training set on which they are measured.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from wordorder.config.systems import NGRAM
from wordorder.metrics.labels import ESTIMATE, FOUND, LABEL, SCORES, TESTS, Label, comparisons
from wordorder.metrics.summary import Array, Difference, Estimate, interval, paired_test
from wordorder.probe.moves import Instance, Move, breaks_word, legal_moves, read_instances, undo
from wordorder.util.files import PathLike, read_json, write_table

METRICS = ("insert", "original", "both", "both_lenient")
Row = dict[str, Any]

DISTANCES = {"1": 1, "2": 2, "3-4": 4, "5-7": 7, "8-10": 10, "11-20": 20, "21+": np.inf}
"""Each bin's name and longest distance."""

TABLES = {
    "scores": SCORES,
    "layerwise": [*LABEL, "parameters", "layer", "chosen", *ESTIMATE, "causal", "best_step"],
    "distances": [*LABEL, "distance", *ESTIMATE],
    "breaks": [*LABEL, "word", *ESTIMATE],
    "tests": TESTS,
    "ties": [*TESTS, "layer"],
}
"""The columns of each. `ties` tests every layer against the chosen one."""


def _share(instance: Instance, guesses: Sequence[Move]) -> list[float]:
    """Return, for each metric, the share of the guesses that are right."""
    tokens, gold = instance
    sentence = undo(tokens, gold)
    changed = [i for i, (now, then) in enumerate(zip(tokens, sentence, strict=True)) if now != then]
    # Only a move that spans every changed place can restore them all.
    first, last = (changed[0], changed[-1]) if changed else (len(tokens), 0)
    wide = (guess for guess in guesses if min(guess) <= first and max(guess) >= last)
    right = [
        sum(guess.insert == gold.insert for guess in guesses),
        sum(guess.original == gold.original for guess in guesses),
        guesses.count(gold),
        sum(undo(tokens, guess) == sentence for guess in wide),
    ]
    return [count / max(1, len(guesses)) for count in right]


def hits(instances: Iterable[Instance], predictions: Iterable[Move]) -> Array:
    """Return 1 or 0 for each instance and metric."""
    pairs = zip(instances, predictions, strict=True)
    return np.array([_share(instance, [prediction]) for instance, prediction in pairs])


def chance(instances: Iterable[Instance]) -> Array:
    """Return the expected `hits` of guessing uniformly among each sentence's legal moves."""
    return np.array([_share(i, list(legal_moves(i.tokens))) for i in instances])


def accuracy(instances: Iterable[Instance], predictions: Iterable[Move]) -> dict[str, float]:
    """Return each metric as a percentage."""
    return dict(zip(METRICS, (100 * hits(instances, predictions).mean(0)).tolist(), strict=True))


def _percentage(sums: Array) -> Array:
    return 100 * sums[..., 0] / sums[..., 1]


def _compression(sums: Array) -> Array:
    return sums[..., 0] / sums[..., 1]


def _row(metric: str, found: Estimate | Difference, n: int) -> Row:
    digits = ".3f" if metric == "compression" else ".2f"
    cells = {k: float(f"{v:{'.3g' if k == 'p' else digits}}") for k, v in found._asdict().items()}
    return {"metric": metric, **cells, "n": n}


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
            yield _row(name, interval(rows, _percentage, self._resamples), n)

    def compare(self, right: Array, baseline: Array, metric: str = FOUND) -> Row:
        ours, theirs = (self._by_sentence(r[:, METRICS.index(metric)]) for r in (right, baseline))
        return _row(metric, paired_test(ours, theirs, _percentage, self._resamples), len(right))


def _pairs(runs: Sequence[Label], causal: Sequence[bool]) -> Iterator[tuple[int, int, str]]:
    """Test each run against the baselines, the encoders before it, and its random-weight control.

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
                yield i, j, other["system"]
            elif twins and other["condition"] == "untrained" != run["condition"]:
                yield i, j, "untrained"


def _layers(test: TestSet, name: str, folder: PathLike) -> tuple[Array, list[tuple[str, Row]]]:
    """Return a detector's hits in its chosen layer, and every layer's rows with their tables."""
    choice, rows = read_json(Path(folder, "choice.json")), []
    moves = np.load(Path(folder, f"{name}.npy")).tolist()
    found = [hits(test.instances, map(Move._make, each)) for each in moves]
    best = found[choice["layers"].index(choice["layer"])]
    for layer, step, right in zip(choice["layers"], choice["best_steps"], found, strict=True):
        facts = {"layer": layer, "chosen": int(right is best), "best_step": step}
        facts |= {"parameters": choice["parameters"], "causal": int(choice["causal"])}
        rows += [("layerwise", facts | row) for row in test.estimates(right, METRICS)]
        if right is not best:
            tested = {"layer": layer, "baseline": choice["layer"]}
            rows.append(("ties", tested | test.compare(right, best)))
    return best, rows


def _tabulate(
    test: TestSet, x: Path, ngram: PathLike | None, folders: Sequence[Path], runs: Sequence[Label]
) -> Iterator[tuple[str, Row]]:
    """Yield one test set's rows, each with its table. The baselines' runs come first."""
    results = [chance(test.instances)]
    if ngram:
        guesses = read_instances(x, Path(ngram, f"{x.stem}.y"), gold=False)
        results.append(hits(test.instances, (move for _, move in guesses)))
    causal = [False] * len(results) + [read_json(f / "choice.json")["causal"] for f in folders]
    for folder, run in zip(folders, runs[len(results) :], strict=True):
        right, rows = _layers(test, x.stem, folder)
        results.append(right)
        yield from ((table, {**run, **row}) for table, row in rows)
    for run, right in zip(runs, results, strict=True):
        yield from (("scores", {**run, **row}) for row in test.estimates(right, METRICS))
        for table, column in ("distances", "distance"), ("breaks", "word"):
            for value, subset in test.subsets[column].items():
                estimates = test.estimates(right, [FOUND], subset)
                yield from ((table, {**run, column: value, **row}) for row in estimates)
    for i, j, baseline in _pairs(runs, causal):
        for metric in FOUND, "both":
            tested = test.compare(results[i], results[j], metric)
            yield "tests", {**runs[i], "baseline": baseline, **tested}


def _code_lengths(
    bits: Sequence[PathLike], runs: Sequence[Label], resamples: int
) -> Iterator[tuple[str, Row]]:
    """Yield each frozen encoder's compression, and its test against its random-weight control."""
    sums = list(map(np.load, bits))
    for run, rows in zip(runs, sums, strict=True):
        estimate, n = interval(rows, _compression, resamples), int(rows[:, 2].sum())
        yield "scores", {**run, **_row("compression", estimate, n)}
    for i, j, baseline in _pairs(runs, [False] * len(runs)):
        if baseline == "untrained":
            test = paired_test(sums[i], sums[j], _compression, resamples)
            yield "tests", {**runs[i], "baseline": baseline, **_row("compression", test, n)}


def write_wrd_tables(
    xs: Sequence[Path],
    ys: Sequence[Path],
    detectors: Sequence[Path],
    outputs: Mapping[str, PathLike],
    *,
    runs: Sequence[Label],
    resamples: int,
    ngram: PathLike | None = None,
    bits: Sequence[PathLike] = (),
    coded: Sequence[Label] = (),
) -> None:
    """Score the folders that `detect` wrote, and the `bits` of the runs that were `coded`.

    `runs` has the label of chance, then each folder's.
    """

    def on(name: str, chosen: Iterable[Label]) -> list[Label]:
        return [{**run, "testset": f"{runs[0]['corpus']}/{name}"} for run in chosen]

    every = [runs[0], *([{**runs[0], "system": NGRAM}] if ngram else []), *runs[1:]]
    rows: list[tuple[str, Row]] = []
    for x, y in zip(xs, ys, strict=True):
        rows += _tabulate(TestSet(x, y, resamples), x, ngram, detectors, on(x.stem, every))
    rows += _code_lengths(bits, on("train", coded), resamples)
    for table, columns in TABLES.items():
        write_table(outputs[table], columns, (row for own, row in rows if own == table))
