"""`wordorder.analyse`: how any translations order their words."""

import functools
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from wordorder.align.reading import Links, check_counting, check_languages, read_links, tokenised
from wordorder.analysis.linked import CACHE, OUTPUTS, REFERENCE, Arc, Linked, Translation, distinct
from wordorder.analysis.measure import Measured, measure
from wordorder.analysis.reading import aligned_texts, check_language, given_links, words_and_arcs
from wordorder.analysis.screening import link, without_blanks_and_copies, without_wrappers
from wordorder.analysis.trees import is_treebank
from wordorder.api.aligning import Model, Options, open_aligner
from wordorder.config.sections import Study
from wordorder.errors import UserError
from wordorder.metrics.labels import run_label
from wordorder.metrics.scoring import Named, check_resamples, with_test
from wordorder.metrics.summary import Row
from wordorder.sources.read import Role, read_sentences, refuse_fields
from wordorder.text.normalise import as_lines
from wordorder.util.files import PathLike
from wordorder.util.parallel import Track, untracked

Text = PathLike | Sequence[str]
"""A file, or a string for each line."""


class Analysis(list[Row]):
    """A row for each translation and metric, with the keys of `compare`'s rows.

    With a reference, further rows follow, which test each translation against it.
    """

    def __init__(self, measured: Measured) -> None:
        self.measured, self.remarks = measured, measured.remarks
        self.scores, self.tests = measured.scores, measured.tests
        scores = {(row["system"], row["metric"]): row for row in self.scores}
        rows = {(*key, True): with_test(row) for key, row in scores.items()}
        first = measured.linked.translations[0].name
        for test in self.tests:
            key, is_main = (test["system"], test["metric"]), test["baseline"] == first
            rows[*key, is_main] = with_test(scores[key], test["baseline"], test)
        signature = {"signature": f"links:{measured.linked.signature}"}
        super().__init__(row | signature for row in rows.values())

    @functools.cached_property
    def sentences(self) -> list[Row]:
        """The rows of sentences.tsv: every metric for each line and translation."""
        return list(self.measured.sentence_rows())


def _is_file(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def _named(translations: Iterable[Text | Mapping[str, Text]]) -> Iterable[tuple[str, Text]]:
    for number, each in enumerate(translations, 1):
        if isinstance(each, Mapping):
            yield from ((str(name), text) for name, text in each.items())
        else:
            yield str(each) if _is_file(each) else f"system {number}", each


def _check_output(output: PathLike, inputs: Sequence[Any]) -> None:
    """Raise if writing the analysis would overwrite an input, or other results."""
    own = [Path(output, name).resolve() for name in OUTPUTS]
    paths = (Path(each).resolve() for each in filter(_is_file, inputs))
    if inside := next((path for path in paths if any(map(path.is_relative_to, own))), None):
        raise UserError(f"The output would overwrite {inside}. Choose another folder.")
    if any(map(Path.exists, own)) and not Path(output, CACHE).exists():
        raise UserError(f"{output} holds other results, which would be lost. Name another folder.")
    Path(output, CACHE).mkdir(parents=True, exist_ok=True)


def analyse(
    source: Text,
    *translations: Text | Mapping[str, Text],
    languages: Sequence[str] | None = None,
    reference: Text | None = None,
    links: Sequence[Links] = (),
    tokenized: bool = False,
    possible: bool = False,
    model: Model = None,
    output: PathLike | None = None,
    resamples: int = Study.resamples,
    encoding: str | None = None,
    column: str | None = None,
    track: Track = untracked,
    **options: Unpack[Options],
) -> Analysis:
    """Measure how closely each translation keeps to the source's order, against the first.

    Args:
        source: A file, or a list with a string for each line. So is each of the other texts.
            Any may be CoNLL-U. A source's trees add a metric `swap-<relation>` for each relation.
        translations: Texts, or a dict of them under their names.
        languages: The codes of the source and of the translations. Raw text needs them.
        reference: Adds a last translation, `reference`, and the metric `lrscore`.
        links: Links for each translation, and then the reference, in place of an aligner's.
        tokenized: The texts are tokenised already, and are cut at U+0020 alone.
        possible: Count the links that people marked as possible, such as `1p3`, too.
        model: The aligner. It and the `options` are as in `align_lines`.
        output: A folder for the page, the tables and the links. A later call reuses the links.
        column: The field to read from a table or from JSON Lines, where there is a choice.
    """
    given = list(_named(translations))
    names = [*distinct([name for name, _ in given], [REFERENCE]), REFERENCE]
    given += [] if reference is None else [(REFERENCE, reference)]
    if not given:
        raise UserError("Give a source, and at least one translation of it.")
    if links and len(links) != len(given):
        raise UserError(
            f"There are {len(links)} files of links for {len(given)} translations. Give a list "
            "with one for each, in their order, and the reference's last."
        )
    (reads, writes), is_cut = check_languages(languages), languages or tokenized or links
    check_resamples(resamples)

    arcs: dict[str, list[list[Arc]]] = {}

    def read(name: str, text: Text, code: str | None, role: Role) -> Named:
        if isinstance(text, str | os.PathLike):
            name, lines = str(text), list(read_sentences(text, encoding, code, column, role, True))
        elif not is_treebank(lines := as_lines(text, name)):
            refuse_fields(lines, name)
        sentences, arcs[name] = words_and_arcs(Named(name, lines))
        return sentences

    def tokens(text: Named, code: str | None) -> list[str]:
        if code:
            check_language(text, code)
        return list(tokenised(text.lines, text.name, code, tokenized or bool(arcs[text.name])))

    texts = [read("the source", source, reads, "source")]
    for name, (label, raw) in zip(names, given, strict=False):
        texts.append(read(label, raw, writes, "reference" if name == REFERENCE else "output"))
    if not (is_cut or all(arcs.values())):
        check_languages(())
    for number, each in enumerate(links, 1):
        name = str(each) if _is_file(each) else f"links {number}"
        texts.append(Named(name, list(read_links(each, name, encoding, possible=possible))))
    first, *rest = aligned_texts(texts)
    ours, found = tokens(first, reads), []
    for number, (name, text) in enumerate(zip(names, rest[: len(given)], strict=False)):
        theirs, own = tokens(text, writes), []
        if links:
            file = rest[len(given) + number]
            own = list(given_links(zip(ours, theirs, strict=True), file.lines, file.name))
            check_counting(first.lines, ours, own, 0, first.name)
            check_counting(text.lines, theirs, own, 1, text.name)
        found.append(Translation(name, theirs, own))
    linked = without_blanks_and_copies(Linked(ours, found, languages or [], arcs=arcs[first.name]))
    if output:
        _check_output(output, [source, *(text for _, text in given), *links])
    if links:
        linked = without_wrappers(linked)
    else:
        aligner = open_aligner(model, len(ours), **options)
        linked = link(linked, aligner, output and Path(output, CACHE), track=track)

    result = Analysis(measure(linked, resamples))
    if output:
        from wordorder.analysis.output import replace_analysis

        place = "analysis", "", reads or "", writes or ""
        labels = {t.name: run_label(*place, t.name, None) | {"testset": first.name} for t in found}
        replace_analysis(result.measured, labels, Path(output))
    return result


analyze = analyse
