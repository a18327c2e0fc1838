"""Read the links that a user gives, in any of the forms in which the field's tools write them."""

import itertools
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from wordorder.align.links import Link, format_links, parse_human_links, parse_links
from wordorder.errors import UserError
from wordorder.sources.archives import read_as_given
from wordorder.util.files import PathLike
from wordorder.util.parallel import chunked

Links = PathLike | Iterable[str | Iterable[Link]]
"""A file, or for each sentence a string of links or a list of (source, target) positions."""

_NAACL = re.compile(r"\s*(\d{1,7})\s+(\d+)\s+(\d+)(?:\s+([SP]))?(?:\s+[\d.]+)?\s*", re.ASCII)
_GIZA_HEADER, _GIZA_LINKS = "# Sentence pair", re.compile(r"\(\{([\d ]*)\}\)", re.ASCII)
_FIELDS = re.compile(r"\t|\|\|\|")
_SCORE = re.compile(r"([-pP?]\d+):[-+.\deE]+(?!\S)")
_ONLY_LINKS = re.compile(r"(\s*\d+[-pP?]\d+)+\s*")


def _from_naacl(lines: Iterable[str], name: str) -> Iterator[str]:
    """Each line is one link: a sentence, two positions from 1, and S or P. Position 0 is none."""
    sentences = defaultdict(list)
    for number, line in enumerate(lines, 1):
        if match := _NAACL.fullmatch(line):
            sentence, i, j = map(int, match.groups()[:3])
            sentences[sentence] += [f"{i - 1}{'p' if match[4] == 'P' else '-'}{j - 1}"] * bool(
                i * j
            )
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
    raw: Sequence[str], tokens: Sequence[str], links: Sequence[str], side: int, name: str
) -> None:
    """Refuse raw text whose links could as well count the words between its spaces.

    Links that count our tokens reach beyond those words somewhere, if only to a full stop.
    """
    doubtful = False
    for line, cut, found in zip(raw, map(str.split, tokens), map(parse_links, links), strict=True):
        words, last = [*filter(None, line.split(" "))], max((x[side] for x in found), default=-1)
        if last >= len(words):
            return
        doubtful |= len(cut) > len(words) and cut[: last + 1] != words[: last + 1]
    if doubtful:
        raise UserError(
            f"The links seem to count the words between the spaces of {name}, and not its tokens. "
            "Add --tokenized. If they do count the tokens of `wordorder tokenize`, give that "
            "command's output, with --tokenized."
        )
