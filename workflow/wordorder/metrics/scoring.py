"""Score sentences that come from outside a study: `wordorder.score`, and its command."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.metrics.aggregates import EDITS, HEADLINE, METRICS, Statistics
from wordorder.metrics.texts import Named, mismatch, not_segmented, same_words
from wordorder.text.languages import looks_unsegmented, resolved
from wordorder.text.normalise import normalise
from wordorder.text.standalone import tokeniser

logger = logging.getLogger(__name__)

MAX_TOKENS = 20_000
"""In one line. TER can take seconds on a line of this length."""

References = Sequence[str] | Sequence[Sequence[str]]


def score(
    hypotheses: Sequence[str], references: References, language: str | None = None
) -> dict[str, Any]:
    """Score sentences. Case matters; lines may be empty.

    Args:
        hypotheses: A string for each sentence.
        references: A list like `hypotheses`, or several such lists in a list, as in sacrebleu.
        language: The code of the language, if the text is raw. Without one it is tokenised already.

    Returns:
        `bleu`, `chrf` and `ter` as percentages, `ribes` from 0 to 1, and TER's edits as integers:
        `insertions` (surplus words), `deletions` (missing words), `substitutions` and `shifts`.
        With a language, also `sacrebleu` and `sacrebleu_signature`. It and `chrf` are then
        sacrebleu's figures for the lines as they are given.

    Raises:
        UserError: Unless all are lists of strings, equally long and not empty.

    >>> score(["c b a d"], ["a b c d"])["ribes"]
    0.5
    """
    output = named("hypotheses", hypotheses)
    (statistics,), signatures = measure([output], named_references(references), language)
    return totals(statistics, signatures)


def totals(statistics: Statistics, signatures: Mapping[str, str]) -> dict[str, Any]:
    scores: dict[str, Any] = {}
    for name in *HEADLINE, *EDITS, "sacrebleu":
        if name in statistics:
            value = float(METRICS[name].aggregate(statistics[name].sum(axis=0)))
            scores[name] = value if METRICS[name].decimals else round(value)
    if "sacrebleu" in scores:
        scores["sacrebleu_signature"] = signatures["sacrebleu"]
    return scores


def measure(
    outputs: Sequence[Named], references: Sequence[Named], language: str | None
) -> tuple[list[Statistics], dict[str, str]]:
    """Return each output's statistics, and the metrics' signatures."""
    texts = [*outputs, *references]
    if language is not None and not isinstance(language, str):
        raise UserError(
            f"The language is of type {type(language).__name__}. Give a code such as 'de'. "
            "Several references go in one list: [first, second]."
        )
    for text in texts:
        _check_count(text, references[0])
        _check_lengths(text)
        if warning := mismatch(text, references[0]):
            logger.warning(f"{warning} Give both raw, with their language, or both tokenised.")
    if language:
        treated, raw = _treat(texts, tokeniser(language)), ["sacrebleu", "chrf"]
        treatment = f"tokenised-{resolved(Language(code=language, repair=True)).tokenizer}"
    else:
        treated, raw = _treat(texts, normalise), []
        same = all(same_words(a.lines, b.lines) for a, b in zip(texts, treated, strict=True))
        treatment = "" if same else "nfc"
        if unsegmented := next((text for text in texts if looks_unsegmented(text.lines)), None):
            logger.warning(not_segmented(unsegmented.name, "--language CODE"))

    # Numba takes a second to load, which a refusal need not wait for.
    from wordorder.metrics.counting import Forms, sentence_statistics, signatures

    forms = [Forms(ours.lines, given.lines) for ours, given in zip(treated, texts, strict=True)]
    found = sentence_statistics(forms[: len(outputs)], forms[len(outputs) :], language, raw=raw)
    return found, signatures(len(references), language, treatment, raw)


def _treat(texts: Sequence[Named], treat: Callable[[str], str]) -> list[Named]:
    treated = [Named(text.name, list(map(treat, text.lines))) for text in texts]
    for text in treated:
        _check_lengths(text)
    return treated


def named(name: str, lines: Any) -> Named:
    """Check that a caller's argument is a list of strings."""
    cure = f"Give the {name} as a list with one string a sentence, as in ['the owl sat']."
    if not _is_list(lines):
        raise UserError(f"The {name} are of type {type(lines).__name__}. {cure}")
    for number, line in enumerate(lines, 1):
        if not isinstance(line, str):
            raise UserError(f"Sentence {number} is of type {type(line).__name__}. {cure}")
    return Named(f"the list of {name}", list(lines))


def named_references(references: Any) -> list[Named]:
    if _is_list(references) and len(references) and all(map(_is_list, references)):
        return [named(f"references of set {n}", lines) for n, lines in enumerate(references, 1)]
    return [named("references", references)]


def _is_list(value: object) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes)


def _check_count(text: Named, reference: Named) -> None:
    if len(text.lines) != len(reference.lines):
        raise UserError(
            f"There are {len(text.lines):,} sentences in {text.name} but "
            f"{len(reference.lines):,} in {reference.name}. They must match line for line."
        )
    if not text.lines:
        raise UserError("There is nothing to score. Give at least one sentence and its reference.")


def _check_lengths(text: Named) -> None:
    for number, line in enumerate(text.lines, 1):
        if (length := len(line.split())) > MAX_TOKENS:
            raise UserError(
                f"Line {number:,} of {text.name} has {length:,} tokens, over the limit of "
                f"{MAX_TOKENS:,}. Give one sentence a line."
            )
