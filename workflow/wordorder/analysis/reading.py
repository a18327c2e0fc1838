"""Check and tokenise the texts of an analysis, and any links that come with them."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from wordorder.align.aligner import Aligner, Row
from wordorder.align.corpus import Bitext
from wordorder.align.links import check_aligned, format_links
from wordorder.align.reading import MAX_LINE_TOKENS, within_limit
from wordorder.analysis.linked import Arc, Linked, Translation
from wordorder.analysis.screening import link, without_blanks_and_copies
from wordorder.analysis.trees import is_treebank, read_trees
from wordorder.config.sections import Alignment, Language
from wordorder.errors import UserError
from wordorder.metrics.labels import Analysed
from wordorder.metrics.scoring import Named
from wordorder.sources.archives import read_as_given
from wordorder.sources.lines import zip_to_last_text
from wordorder.sources.read import read_sentences
from wordorder.sources.sanity import wrong_language
from wordorder.text.normalise import normalise
from wordorder.text.tokenise import make_tokeniser
from wordorder.util.files import PathLike, read_lines

MAX_LINKS = 2 * MAX_LINE_TOKENS
_MAX_TRAINING_PAIRS = 100_000


def aligned_texts(texts: Sequence[Named]) -> list[Named]:
    """Check that texts match line for line, and cut off the blank lines at their end."""
    for text in texts:
        if not any(map(str.strip, text.lines)):
            raise UserError(f"{text.name} is empty or blank, so there is nothing to analyse.")
    rows = list(zip_to_last_text([text.lines for text in texts], [text.name for text in texts]))
    return [Named(t.name, lines) for t, lines in zip(texts, zip(*rows, strict=True), strict=True)]


def check_language(text: Named, code: str) -> None:
    if found := wrong_language(text.lines, code):
        raise UserError(
            f"{text.name} should be in '{code}', but looks to be {found}. The source and its "
            "language come first. For another script than the usual, give a code such as hi-Latn."
        )


def given_links(pairs: Iterable[Row], links: Iterable[str], name: str) -> Iterator[str]:
    """Check the user's links against their text, and keep the sure ones."""
    rows = ((a.split(), b.split(), line) for (a, b), line in zip(pairs, links, strict=True))
    for number, (_, _, found) in enumerate(check_aligned(rows, name), 1):
        if len(found) > MAX_LINKS:
            raise UserError(f"{name}, line {number} has over {MAX_LINKS:,} links. Split it.")
        yield format_links(found)


def words_and_arcs(text: Named) -> tuple[Named, list[list[Arc]]]:
    """Give a treebank's sentences, which are tokenised, and their arcs. Other text has no arcs."""
    trees = list(read_trees(text.lines, text.name)) if is_treebank(text.lines) else []
    lines = [words for words, _ in trees] or text.lines
    return Named(text.name, lines), [arcs for _, arcs in trees]


def link_test_set(
    rows: PathLike,
    column: int,
    languages: Sequence[Language],
    translations: Sequence[Analysed],
    settings: Alignment,
    checkpoint: Path | None,
    training: Sequence[PathLike],
    cache: str,
    links: PathLike,
    workers: int,
    trees: Path | None = None,
) -> None:
    """Link a study's test set, whose source is one `column` of its raw rows, into a folder."""
    sides = list(zip(*(row.split("\t") for row in read_lines(rows)), strict=True))
    source, code = Named(f"the source in {rows}", sides[column]), languages[1].code

    def tokens(text: Named, language: Language) -> list[str]:
        split = make_tokeniser(language)
        return list(within_limit(text.lines, text.name, lambda x: " ".join(split(normalise(x)))))

    found = []
    for each in translations:
        text = Named(each.name, sides[1 - column])
        if each.file:
            lines = read_sentences(each.file, each.encoding, code, role="output")
            text = Named(each.file, list(lines))
        if each.outside:
            check_language(text := aligned_texts([source, text])[1], code)
        language = replace(languages[1], tokenizer="none") if each.tokenized else languages[1]
        found.append(Translation(each.name, tokens(text, language), outside=each.outside))
    texts = Linked(tokens(source, languages[0]), found, [language.code for language in languages])
    if trees:
        parsed, arcs = words_and_arcs(Named(str(trees), list(read_as_given(trees))))
        if not any(arcs):
            raise UserError(f"{trees} holds no dependency trees. Give a parser's CoNLL-U.")
        texts = replace(texts, source=aligned_texts([source, parsed])[1].lines, arcs=arcs)
    pairs = list(itertools.islice(Bitext(training[:1], training[1:]), _MAX_TRAINING_PAIRS))
    aligner = Aligner(settings, workers, checkpoint)
    link(without_blanks_and_copies(texts), aligner, cache, pairs).save(links)
