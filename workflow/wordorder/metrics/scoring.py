"""Score and compare sentences from outside a study, for `wordorder.score` and `compare`."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

import regex

from wordorder.config.sections import Language
from wordorder.errors import UserError, suggestion
from wordorder.metrics.registry import EDITS, HEADLINE, METRICS
from wordorder.metrics.summary import Row, Statistics, difference, estimate, sacrebleu_p
from wordorder.sources.lines import zip_to_last_text
from wordorder.sources.read import read_sentences
from wordorder.text.languages import refuse_unsegmented, resolved
from wordorder.text.normalise import as_lines, normalise
from wordorder.text.pipeline import tokeniser
from wordorder.util.files import PathLike

logger = logging.getLogger(__name__)

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 1000, 1000
# Raw text may have a space before other marks, as in French `quoi ?` and Hindi `है ।`.
_DETACHED = regex.compile(r"(?<=\S )[.,。、，،](?!\S)")
_ATTACHED = regex.compile(r"[\p{L}\p{M}](?:[.,?!।،](?!\S)|[。、，])")
MAX_TOKENS = 20_000
"""The limit for one line. TER can take seconds on a line of this length."""

Rows = list[Row]
References = Sequence[str] | Sequence[Sequence[str]]


class Named(NamedTuple):
    """Sentences, and what messages call them."""

    name: str
    lines: Sequence[str]


def read_texts(
    references: Sequence[PathLike],
    outputs: Sequence[PathLike],
    encoding: str | None,
    language: str | None,
    column: str | None = None,
) -> list[Named]:
    """Read line-aligned files, the references first, without the blank lines at their end."""
    paths = [*references, *outputs]
    streams = [read_sentences(p, encoding, language, column, "reference") for p in references]
    streams += [read_sentences(p, encoding, language, column, "output") for p in outputs]
    rows = list(zip_to_last_text(streams, paths))
    if not rows:
        raise UserError(f"{' and '.join(map(str, paths))} are empty, so there is nothing to score.")
    columns = zip(paths, zip(*rows, strict=True), strict=True)
    return [Named(str(path), lines) for path, lines in columns]


def same_words(lines: Sequence[str], others: Sequence[str]) -> bool:
    return all(a == b or a.split() == b.split() for a, b in zip(lines, others, strict=False))


def looks_tokenised(lines: Sequence[str]) -> bool | None:
    """Tell from the stops and commas whether text is tokenised; None where they do not say."""
    sample = "\n".join(line[:_SAMPLE_CHARACTERS] for line in lines[:_SAMPLE_LINES])
    detached, attached = len(_DETACHED.findall(sample)), len(_ATTACHED.findall(sample))
    if max(detached, attached) <= 3 * min(detached, attached):
        return None
    return detached > attached


def mismatch(first: Named, second: Named) -> str | None:
    """Return a sentence that says so, if one text looks tokenised and the other raw."""
    looks = looks_tokenised(first.lines), looks_tokenised(second.lines)
    if set(looks) != {True, False}:
        return None
    tokenised, raw = (first, second) if looks[0] else (second, first)
    return f"{tokenised.name} looks tokenised but {raw.name} does not, which worsens the scores."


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
            scores[name] = value if METRICS[name].stored else round(value)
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
        check_count(text, references[0])
        _check_lengths(text)
        if warning := mismatch(text, references[0]):
            logger.warning(f"{warning} Give both raw, with their language, or both tokenised.")
    if language:
        treated, raw = _preprocess(texts, tokeniser(language)), ["sacrebleu", "chrf"]
        treatment = f"tokenised-{resolved(Language(code=language, repair=True)).tokenizer}"
    else:
        treated, raw = _preprocess(texts, normalise), []
        same = all(same_words(a.lines, b.lines) for a, b in zip(texts, treated, strict=True))
        treatment = "" if same else "nfc"
    for text in treated:
        refuse_unsegmented(text.lines, text.name, "--language")

    # Imported late, so that bad input is reported before Numba takes a second to load.
    from wordorder.metrics.counting import Forms, sentence_statistics, signatures

    forms = [Forms(ours.lines, given.lines) for ours, given in zip(treated, texts, strict=True)]
    found = sentence_statistics(forms[: len(outputs)], forms[len(outputs) :], language, raw=raw)
    return found, signatures(len(references), language, treatment, raw)


def _preprocess(texts: Sequence[Named], preprocess: Callable[[str], str]) -> list[Named]:
    treated = [Named(text.name, list(map(preprocess, text.lines))) for text in texts]
    for text in treated:
        _check_lengths(text)
    return treated


def named(name: str, lines: Any) -> Named:
    return Named(f"the list of {name}", as_lines(lines, name))


def named_references(references: Any) -> list[Named]:
    is_nested = hasattr(references, "__len__") and len(references)
    if is_nested and all(hasattr(r, "__len__") and not isinstance(r, str) for r in references):
        return [named(f"references of set {n}", lines) for n, lines in enumerate(references, 1)]
    return [named("references", references)]


def check_resamples(resamples: object) -> None:
    if not isinstance(resamples, int) or resamples < 1:
        raise UserError(f"`resamples` is {resamples!r}. Give a whole number from 1 up.")


def check_count(text: Named, reference: Named) -> None:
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


def with_test(estimate: Row, baseline: str | None = None, test: Row | None = None) -> Row:
    """Join a score and its paired test in one row. Without a test, those cells are None."""
    names = "delta", "delta_low", "delta_high", "p", "p_sacrebleu"
    tested = {name: (test or {}).get(name.removeprefix("delta_")) for name in names}
    return {**estimate, "baseline": baseline, **tested}


def tested(
    own: Statistics, metric: str, resamples: int, baselines: Mapping[str, Statistics]
) -> Rows:
    """Return a score's row for each baseline, with both p-values, or one row if there is none."""
    row, rows = estimate(own, metric, resamples), []
    for name, theirs in baselines.items():
        p = sacrebleu_p(own[metric], theirs[metric], METRICS[metric].aggregate, resamples)
        test = difference(own, theirs, metric, resamples) | {"p_sacrebleu": float(f"{p:.3g}")}
        rows.append(with_test(row, name, test))
    return rows or [with_test(row)]


class Selection(NamedTuple):
    """The systems and metrics to keep. Where none is named, all are kept."""

    systems: Collection[str] = ()
    metrics: Collection[str] = ()

    def of(self, rows: list[Row]) -> list[Row]:
        for column, wanted in ("system", self.systems), ("metric", self.metrics):
            known = dict.fromkeys(row[column] for row in rows)
            for name in (names := [wanted] if isinstance(wanted, str) else wanted):
                if name not in known:
                    raise UserError(f"No {column} '{name}' is compared. {suggestion(name, known)}")
            rows = [row for row in rows if not names or row[column] in names]
        return rows


def compare_texts(
    outputs: Sequence[Named], references: Sequence[Named], language: str | None, resamples: int
) -> list[Row]:
    """Return a row for each output and metric. The first output is the baseline."""
    results, signatures = measure(outputs, references, language)
    baseline = {outputs[0].name: results[0]}
    metrics = [*HEADLINE, "sacrebleu"] if language else HEADLINE
    return [
        {"system": output.name, **row, "signature": signatures[metric]}
        for output, own in zip(outputs, results, strict=True)
        for metric in metrics
        for row in tested(own, metric, resamples, {} if own is results[0] else baseline)
    ]
