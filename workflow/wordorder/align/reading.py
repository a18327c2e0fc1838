"""Read a user's lines as the tokens that links count, and links in any form that tools write."""

import itertools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from wordorder.align.links import (
    HumanLinks,
    Link,
    check_aligned,
    format_links,
    parse_human_links,
    parse_links,
)
from wordorder.config.sections import Gold
from wordorder.errors import UserError
from wordorder.sources.archives import read_as_given
from wordorder.sources.lines import zip_to_last_text
from wordorder.sources.read import read_sentences
from wordorder.text.languages import refuse_unsegmented
from wordorder.text.normalise import as_lines
from wordorder.text.pipeline import tokeniser
from wordorder.text.tokenise import keep_tokens
from wordorder.util.files import PathLike, read_lines, write_lines
from wordorder.util.parallel import chunked

MAX_LINE_TOKENS = 5000
"""The limit for one line. Time and memory grow with the square of a line's length."""
Links = PathLike | Iterable[str | Iterable[Link]]
"""A file, or for each sentence a string of links or a list of (source, target) positions."""

_NAACL = re.compile(r"\s*(\d{1,7})\s+(\d+)\s+(\d+)(?:\s+([SP]))?(?:\s+[\d.]+)?\s*", re.ASCII)
_GIZA_HEADER, _GIZA_LINKS = "# Sentence pair", re.compile(r"\(\{([\d ]*)\}\)", re.ASCII)
_FIELDS = re.compile(r"\t|\|\|\|")
_SCORE = re.compile(r"([-pP?]\d+):[-+.\deE]+(?!\S)")
_ONLY_LINKS = re.compile(r"(\s*\d+[-pP?]\d+)+\s*")


def check_languages(languages: Sequence[str] | None) -> Sequence[str | None]:
    if languages is not None and len(as_lines(languages, "languages")) != 2:
        raise UserError("Give the source's and the translation's language: --languages en de.")
    return languages or [None, None]


def within_limit(lines: Iterable[str], name: str, split: Callable[[str], str]) -> Iterator[str]:
    for number, line in enumerate(map(split, lines), 1):
        if (count := line.count(" ") + 1) > MAX_LINE_TOKENS:
            raise UserError(
                f"{name}, line {number:,} has {count:,} tokens, over the limit of "
                f"{MAX_LINE_TOKENS:,}. Give a sentence or a paragraph a line."
            )
        yield line


def tokenised(lines: Iterable[str], name: str, code: str | None, tokenized: bool) -> Iterator[str]:
    """Tokenise raw lines of a language. Other lines are cut at U+0020 alone."""
    split = tokeniser(code) if code and not tokenized else keep_tokens
    cut = within_limit((line.rstrip("\r\n") for line in lines), name, split)
    refuse_unsegmented(head := list(itertools.islice(cut, 1000)), name, "--languages")
    return itertools.chain(head, cut)


def _from_naacl(lines: Iterable[str], name: str) -> Iterator[str]:
    """Each line is one link: a sentence, two positions from 1, and S or P. Position 0 is none."""
    sentences: dict[int, list[str]] = defaultdict(list)
    for number, line in enumerate(lines, 1):
        if match := _NAACL.fullmatch(line):
            sentence, i, j = map(int, match.groups()[:3])
            link = f"{i - 1}{'p' if match[4] == 'P' else '-'}{j - 1}"
            sentences[sentence] += [link] if i and j else []
        elif line.strip():
            raise UserError(
                f"{name}, line {number} is no link in NAACL's format, as 0001 1 1 S is."
            )
    return (" ".join(sentences[n]) for n in range(min(1, *sentences), max(sentences) + 1))


def _from_giza(lines: Iterable[str], name: str) -> Iterator[str]:
    """Every third line has NULL and each source word, with its target positions from 1."""
    for number, (header, *rest) in enumerate(chunked(lines, 3)):
        if header.startswith(_GIZA_HEADER) and len(rest) == 2:
            words = enumerate(_GIZA_LINKS.findall(rest[1])[1:])
            yield format_links((i, int(j) - 1) for i, own in words for j in own.split())
        elif header.strip():
            raise UserError(f"{name}, line {3 * number + 1} starts no pair of GIZA's A3 format.")


def _from_pharaoh(line: str) -> str:
    """Take off any scores, and any id or text in the fields before the links."""
    line = _SCORE.sub(r"\1", line)
    return line if _ONLY_LINKS.fullmatch(line) else _FIELDS.split(line)[-1]


def _lines(links: Links, name: str, encoding: str | None) -> Iterator[str]:
    if isinstance(links, str | os.PathLike):
        return read_as_given(links, encoding)
    try:
        return iter([each if isinstance(each, str) else format_links(each) for each in links])
    except (TypeError, ValueError):
        raise UserError(
            f"`{name}` must have an item for each sentence: '0-0 1-2' or [(0, 0), (1, 2)]."
        ) from None


def read_links(
    links: Links,
    name: str,
    encoding: str | None = None,
    *,
    one_based: bool = False,
    possible: bool = False,
    need_sure: bool = True,
) -> Iterator[str]:
    """Yield each sentence's links as a plain Pharaoh line, counted from 0.

    With `possible`, links that people marked as possible become sure ones.
    """
    lines = _lines(links, name, encoding)
    head = list(itertools.islice(lines, 1))
    lines = itertools.chain(head, lines)
    if head and _NAACL.fullmatch(head[0]):
        lines, one_based = _from_naacl(lines, name), False
    elif head and head[0].startswith(_GIZA_HEADER):
        lines, one_based = _from_giza(lines, name), False
    for number, line in enumerate(lines, 1):
        found = parse_human_links(_from_pharaoh(line), name, number, one_based)
        if possible:
            found.sure.update(found.possible)
        need_sure &= not found.sure
        yield str(found)
    if need_sure:
        raise UserError(
            f"{name} has no sure link, such as 0-2, so nothing can be measured by it. "
            "`analyse --possible` counts links such as 1p3 too."
        )


def check_counting(
    raw: Iterable[str], tokens: Iterable[str], links: Iterable[str], side: int, name: str
) -> None:
    """Raise if it is unclear whether links count our tokens or the raw text's spaced words.

    Tokenising adds tokens, so links that count them will point past the last word on some line.
    """
    ambiguous = False
    for line, cut, found in zip(raw, map(str.split, tokens), map(parse_links, links), strict=True):
        words, last = [*filter(None, line.split(" "))], max((x[side] for x in found), default=-1)
        if last >= len(words):
            return
        ambiguous |= len(cut) > len(words) and cut[: last + 1] != words[: last + 1]
    if ambiguous:
        raise UserError(
            f"The links seem to count the words between the spaces of {name}, and not its tokens. "
            "Add --tokenized. If they do count the tokens of `wordorder tokenize`, give that "
            "command's output, with --tokenized."
        )


def read_gold(gold: Gold, column: str | None = None) -> Iterator[tuple[str, str, HumanLinks]]:
    """Yield each pair's tokenised source and target, and its links counted from 0."""
    names = [*gold.files, gold.links]
    texts = [read_sentences(name, gold.encoding, None, column) for name in gold.files]
    given = read_links(gold.links, gold.links, gold.encoding, one_based=gold.one_based)
    rows = zip_to_last_text([*texts, given], names)
    for number, (*sides, line) in enumerate(rows, 1):
        place, kept = f"{gold.links}, line {number}", list(map(keep_tokens, sides))
        links = parse_human_links(line, gold.links, number, False)
        left, right = (len(side.split()) for side in kept)
        for i, j in sorted(links.sure | links.possible):
            if i >= left or j >= right:
                raise UserError(
                    f"{place}: the link {i + gold.one_based}-{j + gold.one_based} lies outside "
                    f"sentences of {left} and {right} words. If positions count from 1, set "
                    "`one_based: true` or --one-based. Check that the text is tokenised, and that "
                    "files and links have the same language first."
                )
        yield kept[0], kept[1], links


def import_gold(gold: Gold, rows: PathLike, links: PathLike) -> None:
    checked = list(read_gold(gold))
    write_lines(rows, (f"{source}\t{target}" for source, target, _ in checked))
    write_lines(links, (str(human) for *_, human in checked))


def select_links(corpus: PathLike, links: PathLike, split: PathLike, supplied: PathLike) -> None:
    """Write the links of the rows of `split`, which are some of those of `corpus`, in order."""

    def rows() -> Iterator[tuple[list[str], list[str], str]]:
        streams = [read_lines(corpus), read_links(links, str(links))]
        for row, line in zip_to_last_text(streams, ["the corpus", links]):
            source, target = row.split("\t")
            yield source.split(), target.split(), line

    def selected() -> Iterator[str]:
        wanted = ([side.split() for side in row.split("\t")] for row in read_lines(split))
        pair = next(wanted, None)
        for source, target, pair_links in check_aligned(rows(), links):
            if [source, target] == pair:
                yield format_links(pair_links)
                pair = next(wanted, None)

    write_lines(supplied, selected())
