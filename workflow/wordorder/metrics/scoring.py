"""The metrics by name, and the scoring of tokenised text with them. Case always matters."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from wordorder.errors import UserError
from wordorder.metrics import ngrams, ribes, ter
from wordorder.metrics.bootstrap import Aggregate, Array
from wordorder.util.files import PathLike, replacing
from wordorder.util.parallel import ordered_map

Words = Sequence[str]
# Each metric's rows [sentences, k] under its name, and the references' lengths under "length".
Statistics = dict[str, Array]


@dataclass(frozen=True)
class Metric:
    """A score that is a function of statistics summed over sentences, and so cheap to resample.

    Attributes:
        statistics: Maps a hypothesis's and a reference's words to k numbers. Metrics that name
            the same function share one call of it.
        aggregate: Maps sums [..., k] to scores [...].
        decimals: How many are worth reporting; 0 for a count.
        signature: The settings that a paper should state, if there are any.
    """

    statistics: Callable[[Words, Words], Sequence[float]]
    aggregate: Aggregate
    decimals: int = 2
    signature: str = ""


def _mean(
    sentence_score: Callable[[Words, Words], float], decimals: int = 2, signature: str = ""
) -> Metric:
    return Metric(
        lambda hypothesis, reference: (sentence_score(hypothesis, reference), 1),
        lambda sums: sums[..., 0] / sums[..., 1],
        decimals,
        signature,
    )


def _edit_statistics(hypothesis: Words, reference: Words) -> tuple[int, ...]:
    return *ter.count_edits(hypothesis, reference), len(reference)


def _edit_rate(sums: Array) -> Array:
    edits, length = sums[..., :-1].sum(axis=-1), sums[..., -1]
    # Against references with no words at all, any edit scores 100, as in sacrebleu.
    return 100 * np.where(length > 0, edits / np.maximum(length, 1), edits > 0)


def _edit_count(column: int) -> Metric:
    return Metric(_edit_statistics, lambda sums: sums[..., column], decimals=0)


_TER_SIGNATURE = (
    f"nrefs:1|case:mixed|tok:none|block:{ter.MAX_BLOCK}|jump:{ter.MAX_JUMP}"
    f"|trials:{ter.MAX_TRIALS}|band:{ter.BAND}"
)
_RIBES_SIGNATURE = f"nrefs:1|case:mixed|tok:none|alpha:{ribes.ALPHA}|beta:{ribes.BETA}"

METRICS: dict[str, Metric] = {
    "bleu": Metric(ngrams.bleu_statistics, ngrams.bleu, signature=ngrams.BLEU_SIGNATURE),
    "chrf": Metric(ngrams.chrf_statistics, ngrams.chrf, signature=ngrams.CHRF_SIGNATURE),
    "ter": Metric(_edit_statistics, _edit_rate, signature=_TER_SIGNATURE),
    "ribes": _mean(ribes.ribes, decimals=4, signature=_RIBES_SIGNATURE),
    **{name: _edit_count(column) for column, name in enumerate(ter.Edits._fields)},
    "exact": _mean(lambda ours, theirs: 100 * (ours == theirs)),
    "permutation": _mean(lambda ours, theirs: 100 * (sorted(ours) == sorted(theirs))),
}

_SCORE_KEYS = ("bleu", "chrf", "ter", "ribes", *ter.Edits._fields)


def score(hypotheses: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """Score tokenised sentences, each against one reference. Case matters; lines may be empty.

    Returns:
        `bleu`, `chrf` and `ter` as percentages, `ribes` from 0 to 1, and TER's edits as integers:
        `insertions` (surplus words), `deletions` (missing words), `substitutions` and `shifts`.

    Raises:
        UserError: Unless both arguments are lists of strings, equally long and not empty.

    >>> score(["c b a d"], ["a b c d"])["ribes"]
    0.5
    """
    statistics = sentence_statistics(hypotheses, references)
    scores = {}
    for name in _SCORE_KEYS:
        value = float(METRICS[name].aggregate(statistics[name].sum(axis=0)))
        scores[name] = value if METRICS[name].decimals else round(value)
    return scores


def signatures() -> dict[str, str]:
    return {name: metric.signature for name, metric in METRICS.items() if metric.signature}


def sentence_statistics(
    hypotheses: Sequence[str], references: Sequence[str], workers: int = 1
) -> Statistics:
    """Compute every metric's statistics for each sentence."""
    _check(hypotheses, references)
    functions = list(dict.fromkeys(metric.statistics for metric in METRICS.values()))

    def measure(pair: tuple[str, str]) -> list[Sequence[float]]:
        hypothesis, reference = pair[0].split(), pair[1].split()
        return [function(hypothesis, reference) for function in functions]

    pairs = zip(hypotheses, references, strict=True)
    # Measuring the first pair before the workers fork lets them inherit the compiled code.
    rows = itertools.chain([measure(next(pairs))], ordered_map(measure, pairs, workers, 200))
    arrays = [np.array(column, np.float64) for column in zip(*rows, strict=True)]
    statistics = {name: arrays[functions.index(m.statistics)] for name, m in METRICS.items()}
    return statistics | {"length": np.array([len(line.split()) for line in references])}


def _check(hypotheses: Sequence[str], references: Sequence[str]) -> None:
    for name, lines in ("hypotheses", hypotheses), ("references", references):
        cure = f"Give the {name} as a list with one string a sentence, as in ['the owl sat']."
        if isinstance(lines, str | bytes) or not hasattr(lines, "__len__"):
            raise UserError(f"The {name} are of type {type(lines).__name__}. {cure}")
        for number, line in enumerate(lines, 1):
            if not isinstance(line, str):
                raise UserError(f"Sentence {number} is of type {type(line).__name__}. {cure}")
    if len(hypotheses) != len(references):
        raise UserError(
            f"There are {len(hypotheses):,} hypotheses but {len(references):,} references. "
            "They must match line for line."
        )
    if len(hypotheses) == 0:
        raise UserError("There is nothing to score. Give at least one sentence and its reference.")


def save_statistics(path: PathLike, statistics: Statistics) -> None:
    """Write an .npz file, whose bytes depend only on the statistics."""
    arrays = {name: np.ascontiguousarray(statistics[name]) for name in sorted(statistics)}
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def load_statistics(path: PathLike) -> Statistics:
    with np.load(path) as arrays:
        return dict(arrays)
