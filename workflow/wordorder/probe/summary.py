"""Tables of WRD accuracy: overall, by layer, by distance and by broken word, and paired tests.

The code lengths join the scores, under the training set on which they are measured.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from wordorder.config.systems import NGRAM
from wordorder.metrics.labels import ESTIMATE, FOUND, LABEL, SCORES, TESTS, Label, comparisons
from wordorder.metrics.summary import Row, Statistics, difference, estimate, estimates
from wordorder.probe.moves import Instance, Move, breaks_word, legal_moves, read_instances, undo
from wordorder.util.arrays import Array
from wordorder.util.files import PathLike, read_json, write_table

METRICS = ("insert", "original", "both", "both_lenient")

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


class TestSet:
    """Instances, grouped by sentence: those of one sentence are not independent."""

    def __init__(self, x: Path, y: Path) -> None:
        self.x, self.instances = x, list(read_instances(x, y))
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

    def hits(self, predictions: PathLike) -> Array:
        guesses = read_instances(self.x, predictions, gold=False)
        return hits(self.instances, (move for _, move in guesses))

    def statistics(self, right: Array, chosen: Array | slice = slice(None)) -> Statistics:
        """Sum the `hits` of the chosen instances by sentence."""
        sizes = np.bincount(groups := self._sentences[chosen])
        sums = (np.column_stack([np.bincount(groups, each), sizes]) for each in right[chosen].T)
        return {name: rows[sizes > 0] for name, rows in zip(METRICS, sums, strict=True)}


def _pairs(runs: Sequence[Label], causal: Sequence[bool]) -> Iterator[tuple[int, int, str]]:
    """Test each run against the baselines, the encoders before it, and its random-weight control.

    A causal encoder's detector gets other input, so it is not tested against the others.
    """
    systems = list(dict.fromkeys(run["system"] for run in runs))
    for i, j in comparisons(runs, "system", systems):
        if causal[i] == causal[j]:
            yield i, j, runs[j]["system"]
    for i, run in enumerate(runs):
        for j, other in enumerate(runs):
            same = all(run[key] == other[key] for key in ("system", "seed"))
            if run["condition"] and not other["condition"]:
                yield i, j, other["system"]
            elif same and other["condition"] == "untrained" != run["condition"]:
                yield i, j, "untrained"


def _layers(test: TestSet, folder: Path, resamples: int) -> tuple[Array, list[tuple[str, Row]]]:
    """Return a detector's hits in its chosen layer, and every layer's rows with their tables."""
    choice, rows = read_json(folder / "choice.json"), []
    moves = zip(choice["layers"], np.load(folder / f"{test.x.stem}.npy").tolist(), strict=True)
    found = {layer: hits(test.instances, map(Move._make, each)) for layer, each in moves}
    best = test.statistics(found[choice["layer"]])
    for layer, step in zip(found, choice["best_steps"], strict=True):
        own = test.statistics(found[layer])
        facts = {"layer": layer, "chosen": int(layer == choice["layer"]), "best_step": step}
        facts |= {"parameters": choice["parameters"], "causal": int(choice["causal"])}
        rows += [("layerwise", facts | row) for row in estimates(own, METRICS, resamples)]
        if layer != choice["layer"]:
            tested = {"layer": layer, "baseline": choice["layer"]}
            rows.append(("ties", tested | difference(own, best, FOUND, resamples)))
    return found[choice["layer"]], rows


def _tabulate(
    test: TestSet, ngram: Path | None, folders: Sequence[Path], runs: list[Row], resamples: int
) -> Iterator[tuple[str, Row]]:
    """Yield one test set's rows, each with its table. The baselines' runs come first."""
    results = [chance(test.instances), *([test.hits(ngram / f"{test.x.stem}.y")] if ngram else [])]
    causal = [False] * len(results) + [read_json(f / "choice.json")["causal"] for f in folders]
    for folder, run in zip(folders, runs[len(results) :], strict=True):
        right, rows = _layers(test, folder, resamples)
        results.append(right)
        yield from ((table, run | row) for table, row in rows)
    whole = list(map(test.statistics, results))
    for run, right, own in zip(runs, results, whole, strict=True):
        yield from (("scores", run | row) for row in estimates(own, METRICS, resamples))
        for table, column in ("distances", "distance"), ("breaks", "word"):
            for value, subset in test.subsets[column].items():
                if subset.any():
                    row = estimate(test.statistics(right, subset), FOUND, resamples)
                    yield table, run | {column: value} | row
    for (i, j, baseline), metric in itertools.product(_pairs(runs, causal), [FOUND, "both"]):
        tested = difference(whole[i], whole[j], metric, resamples)
        yield "tests", runs[i] | {"baseline": baseline} | tested


def write_wrd_tables(
    xs: Sequence[Path],
    ys: Sequence[Path],
    detectors: Sequence[Path],
    scores: Path,
    runs: Sequence[Label],
    resamples: int,
    ngram: Path | None = None,
    bits: Sequence[PathLike] = (),
    coded: Sequence[Label] = (),
) -> None:
    """Score the folders that `detect` wrote, and the `bits` of the runs that were `coded`.

    `runs` has the label of chance, then each folder's. The other tables go beside `scores`.
    """

    def on(name: str, chosen: Iterable[Label]) -> list[Row]:
        return [{**run, "testset": f"{runs[0]['corpus']}/{name}"} for run in chosen]

    every = [runs[0], *([{**runs[0], "system": NGRAM}] if ngram else []), *runs[1:]]
    rows: list[tuple[str, Row]] = []
    for x, y in zip(xs, ys, strict=True):
        rows += _tabulate(TestSet(x, y), ngram, detectors, on(x.stem, every), resamples)
    frozen, sums = on("train", coded), [{"compression": np.load(file)} for file in bits]
    for run, own in zip(frozen, sums, strict=True):
        rows.append(("scores", run | estimate(own, "compression", resamples)))
    for i, j, baseline in _pairs(frozen, [False] * len(frozen)):
        if baseline == "untrained":
            test = difference(sums[i], sums[j], "compression", resamples)
            rows.append(("tests", frozen[i] | {"baseline": baseline} | test))
    for table, columns in TABLES.items():
        path = scores.with_name(f"wrd-{table}.tsv")
        write_table(path, columns, (row for own, row in rows if own == table))
