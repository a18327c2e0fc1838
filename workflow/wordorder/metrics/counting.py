"""Count every metric's statistics for each sentence. Case always matters.

All systems are counted together, a sentence at a time. So a reference's n-grams are found once,
and so are the statistics of a hypothesis on which systems agree.
"""

import functools
import logging
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from sacrebleu.metrics.base import Metric as Scorer
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from wordorder import __version__
from wordorder.config.sections import Language
from wordorder.metrics import ribes, ter
from wordorder.metrics.registry import CHRF_BETA, EDITS
from wordorder.metrics.summary import Statistics
from wordorder.text.languages import resolved, script
from wordorder.util.arrays import Array
from wordorder.util.parallel import ordered_map

logger = logging.getLogger(__name__)

Words = Sequence[str]
Lines = Sequence[str]
Row = Sequence[float]
Count = Callable[[Lines, Lines], Sequence[Row]]
"""Maps one sentence's hypotheses and its references to a row for each hypothesis."""

_SENTENCES_AT_ONCE = 200
_BLEU = BLEU(tokenize="none")
_CHRF = CHRF(beta=CHRF_BETA)


class Forms(NamedTuple):
    """The same sentences in two forms. Most metrics read the tokenised one."""

    tokenised: Lines
    raw: Lines = ()


def _ngrams(scorer: Scorer, hypotheses: Lines, references: Lines) -> list[Row]:
    # No public method gives the counts. The version is pinned, and tests compare the scores.
    clean = scorer._preprocess_segment
    wanted = scorer._extract_reference_info([clean(line) for line in references])
    return [scorer._compute_segment_statistics(clean(line), wanted) for line in hypotheses]


def _by_words(count: Callable[[Words, Sequence[Words]], Row]) -> Count:
    def count_lines(hypotheses: Lines, references: Lines) -> list[Row]:
        words = [line.split() for line in references]
        return [count(line.split(), words) for line in hypotheses]

    return count_lines


def _edits(hypothesis: Words, references: Sequence[Words]) -> Row:
    """As in tercom: the edits to the closest reference, and the mean length of them all."""
    edits = min((ter.count_edits(hypothesis, words) for words in references), key=sum)
    return *edits, sum(map(len, references)) / len(references)


def _best(sentence_score: Callable[[Words, Words], float]) -> Count:
    return _by_words(lambda ours, theirs: (max(sentence_score(ours, t) for t in theirs), 1))


_COUNTS: dict[str, Count] = {
    "bleu": functools.partial(_ngrams, _BLEU),
    "chrf": functools.partial(_ngrams, _CHRF),
    "ter": _by_words(_edits),
    "ribes": _best(ribes.ribes),
    "exact": _best(lambda ours, theirs: 100 * (ours == theirs)),
    "permutation": _best(lambda ours, theirs: 100 * (sorted(ours) == sorted(theirs))),
}


@functools.cache
def _standard_bleu(language: str) -> BLEU:
    """Choose sacrebleu's tokeniser. Unspaced languages that it does not know use characters."""
    written = resolved(Language(code=language, repair=True)).tokenizer
    if written in ("characters", "icu"):
        return BLEU(tokenize="zh" if script(language).startswith("Han") else "char")
    code = "ja" if written == "japanese" else "ko" if script(language) == "Kore" else ""
    try:
        return BLEU(trg_lang=code)
    except RuntimeError:
        logger.warning(
            f"sacrebleu's tokeniser for {language} is not installed, so `sacrebleu` uses 13a, as "
            f"its signature says. For the usual score, install 'sacrebleu[{code}]'."
        )
        return BLEU()


def own_signature(signature: str, treatment: str) -> str:
    """Replace sacrebleu's version in a signature with ours, and add the text's preprocessing."""
    settings = [part for part in signature.split("|") if not part.startswith("version:")]
    return "|".join([*settings, f"text:{treatment}", f"wordorder:{__version__}"])


def signatures(
    references: int, language: str | None, treatment: str = "", raw: Collection[str] = ()
) -> dict[str, str]:
    """Return the settings that a paper should state, for that many references.

    All but the `raw` metrics have read text that got the `treatment`, if there is one.
    """

    def of(scorer: Scorer) -> str:
        scorer.num_refs = references
        return str(scorer.get_signature())

    common = f"nrefs:{references}|case:mixed|tok:none"
    limits = f"block:{ter.MAX_BLOCK}|jump:{ter.MAX_JUMP}|trials:{ter.MAX_TRIALS}|band:{ter.BAND}"
    found = {
        "bleu": of(_BLEU),
        "chrf": of(_CHRF),
        "ter": f"{common}|{limits}",
        "ribes": f"{common}|alpha:{ribes.ALPHA}|beta:{ribes.BETA}",
        **({"sacrebleu": of(_standard_bleu(language))} if language else {}),
    }
    treated = found.keys() - raw if treatment else set()
    return found | {name: own_signature(found[name], treatment) for name in treated}


def sentence_statistics(
    outputs: Sequence[Forms],
    references: Sequence[Forms],
    language: str | None = None,
    workers: int = 1,
    raw: Collection[str] = ("sacrebleu",),
) -> list[Statistics]:
    """Return each output's statistics. `sacrebleu` is among them if there is a language."""
    counters = dict(_COUNTS)
    if language:
        counters["sacrebleu"] = functools.partial(_ngrams, _standard_bleu(language))
    counts = [(n, count, "raw" if n in raw else "tokenised") for n, count in counters.items()]

    def count_sentence(number: int) -> list[Array]:
        """Return an array [outputs, k] for each metric."""
        arrays = []
        for _, count, form in counts:
            ours = [getattr(output, form)[number] for output in outputs]
            theirs = [getattr(reference, form)[number] for reference in references]
            distinct = list(dict.fromkeys(ours))
            rows = dict(zip(distinct, count(distinct, theirs), strict=True))
            arrays.append(np.array([rows[line] for line in ours], np.float64))
        return arrays

    lengths = np.array([len(line.split()) for line in references[0].tokenised])
    ter.count_edits(["a"], ["b"])  # Forked workers then inherit the compiled code.
    workers = min(workers, 1 + len(lengths) // _SENTENCES_AT_ONCE)
    sentences = ordered_map(count_sentence, range(len(lengths)), workers, _SENTENCES_AT_ONCE)
    results: list[Statistics] = [{"length": lengths} for _ in outputs]
    for (name, *_), arrays in zip(counts, zip(*sentences, strict=True), strict=True):
        for statistics, rows in zip(results, np.stack(arrays, axis=1), strict=True):
            statistics[name] = rows
    return [statistics | dict.fromkeys(EDITS, statistics["ter"]) for statistics in results]
