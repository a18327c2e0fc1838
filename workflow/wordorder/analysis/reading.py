"""Check and tokenise the texts of an analysis, and any links that come with them."""

import itertools
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from wordorder.align.aligner import Aligner
from wordorder.align.corpus import Bitext
from wordorder.align.links import check_aligned, format_links, parse_links
from wordorder.analysis.linked import Linked, Translation
from wordorder.config.sections import Alignment, Language
from wordorder.errors import UserError
from wordorder.metrics.labels import Analysed
from wordorder.metrics.texts import Named
from wordorder.sources.read import read_sentences
from wordorder.sources.suspicions import wrong_language
from wordorder.sources.together import in_step_to_last_text
from wordorder.text.normalise import normalise
from wordorder.text.tokenise import make_tokeniser
from wordorder.util.files import PathLike, read_lines
from wordorder.util.progress import Track, untracked

logger = logging.getLogger(__name__)

_MOST_TRAINING_PAIRS = 100_000
MOST_LINKS = 5000
"""In one line. Crossings take the square of their number in time and memory."""


def in_step(texts: Sequence[Named]) -> list[Named]:
    """Check that texts match line for line, and cut off the blank lines at their end."""
    rows = list(in_step_to_last_text([text.lines for text in texts], [text.name for text in texts]))
    if not any(row[0].strip() for row in rows):
        raise UserError(f"{texts[0].name} is empty, so there is nothing to analyse.")
    return [Named(t.name, lines) for t, lines in zip(texts, zip(*rows, strict=True), strict=True)]


def check_language(text: Named, code: str) -> None:
    if found := wrong_language(text.lines, code):
        raise UserError(
            f"{text.name} should be in '{code}', but looks to be {found}. The source and its "
            "language come first. For another script than the usual, give a code such as hi-Latn."
        )


def tokenised(text: Named, tokenise: Callable[[str], str]) -> list[str]:
    lines = list(map(tokenise, text.lines))
    lengths = [line.count(" ") + 1 for line in lines]
    if (longest := max(lengths)) > MOST_LINKS:
        raise UserError(
            f"{text.name}, line {lengths.index(longest) + 1:,} has {longest:,} tokens, over the "
            f"limit of {MOST_LINKS:,}. Give one sentence a line."
        )
    if blank := lines.count(""):
        logger.warning(
            f"{text.name} is blank on {blank:,} of {len(lines):,} lines, first on line "
            f"{lines.index('') + 1:,}. These count as wholly unlinked."
        )
    return lines


def given_links(
    source: Sequence[str], lines: Sequence[str], links: Named, possible: bool
) -> Iterator[str]:
    """Check the user's links against their text, and keep the sure ones, or all."""
    every = (line.lower().translate(str.maketrans("p?", "--")) for line in links.lines)
    rows = zip(map(str.split, source), map(str.split, lines), every, strict=True)
    checked = zip(check_aligned(rows, links.name), links.lines, strict=True)
    for number, ((_, _, found), line) in enumerate(checked, 1):
        if len(found) > MOST_LINKS:
            raise UserError(f"{links.name}, line {number} has over {MOST_LINKS:,} links. Split it.")
        yield format_links(sorted(found if possible else parse_links(line)))


def link(
    texts: Linked,
    aligner: Aligner,
    cache: PathLike | None,
    training: Sequence[Sequence[str]] = (),
    track: Track = untracked,
) -> Linked:
    rows = list(zip(texts.source, *(each.lines for each in texts.translations), strict=True))
    found = aligner.link(rows, texts.languages, training=training, cache=cache)
    columns = zip(*track(found, "Linking words", len(rows)), strict=True)
    linked = [t._replace(links=links) for t, links in zip(texts.translations, columns, strict=True)]
    return replace(texts, translations=linked, signature=aligner.signature)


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
) -> None:
    """Link a study's test set, whose source is one `column` of its raw rows, into a folder."""
    sides = list(zip(*(row.split("\t") for row in read_lines(rows)), strict=True))
    texts, code = [Named(f"the source in {rows}", sides[column])], languages[1].code
    for each in translations:
        lines = read_sentences(each.file, each.encoding, code) if each.file else sides[1 - column]
        texts.append(Named(each.file or each.name, list(lines)))
    source, *others = in_step(texts)

    def tokens(text: Named, language: Language) -> list[str]:
        split = make_tokeniser(language)
        return tokenised(text, lambda line: " ".join(split(normalise(line))))

    found = []
    for each, text in zip(translations, others, strict=True):
        if each.outside:
            check_language(text, code)
        language = replace(languages[1], tokenizer="none") if each.tokenized else languages[1]
        found.append(Translation(each.name, tokens(text, language)))
    codes = [language.code for language in languages]
    rows = list(itertools.islice(Bitext(training[:1], training[1:]), _MOST_TRAINING_PAIRS))
    unlinked = Linked(tokens(source, languages[0]), found, codes, "")
    link(unlinked, Aligner(settings, workers, checkpoint), cache, rows).save(links)
