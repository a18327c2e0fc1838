"""`wordorder.analyse`: how any translations order their words."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

from wordorder.analysis.linked import REFERENCE, Linked, Translation, distinct
from wordorder.analysis.measure import measure
from wordorder.analysis.reading import check_language, given_links, in_step, link, tokenised
from wordorder.api.aligning import Model, Options, open_aligner
from wordorder.config.sections import Study
from wordorder.errors import UserError
from wordorder.metrics.comparison import with_test
from wordorder.metrics.labels import run_label
from wordorder.metrics.summary import Row
from wordorder.metrics.texts import Named, looks_tokenised
from wordorder.sources.archives import read_as_given
from wordorder.sources.read import read_sentences
from wordorder.text.languages import looks_unsegmented
from wordorder.text.pretokenised import keep_tokens
from wordorder.text.standalone import as_lines, tokeniser
from wordorder.util.files import PathLike
from wordorder.util.progress import Track, untracked

Text = PathLike | Sequence[str]
"""A file, or a string for each line."""

_OUTPUTS = {"report.html", "scores.tsv", "sentences.tsv", "tables", "links"}


def _read(text: Text, name: str, encoding: str | None, language: str | None) -> Named:
    if isinstance(text, str | os.PathLike):
        return Named(str(text), list(read_sentences(text, encoding, language)))
    return Named(name, as_lines(text, name))


def _read_links(links: Text, number: int, encoding: str | None) -> Named:
    if isinstance(links, str | os.PathLike):
        return Named(str(links), list(read_as_given(links, encoding)))
    return Named(f"links {number}", as_lines(links, "links"))


def _tokens(text: Named, code: str | None, tokenized: bool, has_links: bool) -> list[str]:
    if code:
        check_language(text, code)
    if tokenized or not code:
        if looks_unsegmented(text.lines):
            raise UserError(f"{text.name} is not segmented. Give --languages, and not --tokenized.")
        return tokenised(text, keep_tokens)
    lines = tokenised(text, tokeniser(code))
    recut = any(len(a.split()) != len(b.split()) for a, b in zip(lines, text.lines, strict=True))
    if has_links and recut and looks_tokenised(text.lines):
        raise UserError(
            f"{text.name} looks tokenised, and its links count those tokens. Add --tokenized."
        )
    return lines


def _check_output(output: PathLike, inputs: Sequence[Any]) -> None:
    """Refuse a folder in which another's results, or an input, would be overwritten."""
    own = [Path(output, name).resolve() for name in _OUTPUTS]
    paths = (Path(each).resolve() for each in inputs if isinstance(each, str | os.PathLike))
    if inside := next((path for path in paths if any(map(path.is_relative_to, own))), None):
        raise UserError(f"The output would overwrite {inside}. Choose another folder.")
    if any(map(Path.exists, own)) and not Path(output, "links", ".cache").exists():
        raise UserError(f"{output} holds other results, which would be lost. Name another folder.")
    Path(output, "links", ".cache").mkdir(parents=True, exist_ok=True)


def analyse(
    source: Text,
    *translations: Text,
    languages: Sequence[str] | None = None,
    reference: Text | None = None,
    links: Sequence[Text] = (),
    tokenized: bool = False,
    possible: bool = False,
    model: Model = None,
    output: PathLike | None = None,
    resamples: int = Study.resamples,
    encoding: str | None = None,
    track: Track = untracked,
    **options: Unpack[Options],
) -> list[Row]:
    """Measure how closely each translation keeps to the source's order, against the first.

    Args:
        source: A file, or a list with a string for each line. So is each of the other texts.
        languages: The codes of the source and of the translations. Raw text needs them.
        reference: Adds a last translation, `reference`, and the metric `lrscore`.
        links: Pharaoh links for each translation, and then the reference, in place of an aligner's.
        tokenized: The texts are tokenised already, and are cut at U+0020 alone.
        possible: Count the links that people marked as possible, such as `1p3`, too.
        model: The aligner. It and the `options` are as in `align_lines`.
        output: A folder for the page, the tables and the links. A later call reuses those.
        track: Gets the lines of links as they are made, and their number, and passes them on.

    Returns:
        A row for each translation and metric, with the keys of `compare`'s.
    """
    targets = [*translations, *([] if reference is None else [reference])]
    if not targets:
        raise UserError("Give a source, and at least one translation of it.")
    if links and len(links) != len(targets):
        raise UserError(
            f"There are {len(links)} files of links for {len(targets)} translations. Give one for "
            "each, in their order, and the reference's last."
        )
    if len(as_lines(languages, "languages")) != 2 if languages else not (tokenized or links):
        raise UserError("Give the source's and the translations' language: --languages en de.")
    if not isinstance(resamples, int) or resamples < 1:
        raise UserError(f"`resamples` is {resamples!r}. Give a whole number from 1 up.")

    reads, writes = languages or (None, None)
    texts = [_read(source, "the source", encoding, reads)]
    texts += [_read(each, f"system {n}", encoding, writes) for n, each in enumerate(targets, 1)]
    first, *rest = in_step([*texts, *(_read_links(x, n, encoding) for n, x in enumerate(links, 1))])
    others, given = rest[: len(targets)], rest[len(targets) :]
    names = distinct([text.name for text in others[: len(translations)]], [REFERENCE])
    tokens = _tokens(first, reads, tokenized, bool(links))
    found = []
    for number, (name, text) in enumerate(zip([*names, REFERENCE], others, strict=False)):
        lines = _tokens(text, writes, tokenized, bool(links))
        own = given_links(tokens, lines, given[number], possible) if links else ()
        found.append(Translation(name, lines, list(own)))
    if output:
        _check_output(output, [source, *targets, *links])
    linked = Linked(tokens, found, languages or [], "the user")
    if not links:
        cache = output and Path(output, "links", ".cache")
        linked = link(linked, open_aligner(model, len(tokens), **options), cache, track=track)

    measured = measure(linked, resamples)
    scores, tests = list(measured.scores()), list(measured.tests())
    if output:
        from wordorder.analysis.output import write_analysis

        place = "analysis", "", reads or "", writes or ""
        labels = {t.name: run_label(*place, t.name, None) | {"testset": first.name} for t in found}
        linked.save(Path(output, "links"))
        write_analysis(measured, scores, tests, labels, output)
    tested = {(test["system"], test["metric"]): test for test in tests}
    rows = []
    for score in scores:
        test = tested.get((score["system"], score["metric"]), {})
        row = with_test(score, test.get("baseline"), test)
        rows.append(row | {"signature": f"links:{linked.signature}"})
    return rows


analyze = analyse
