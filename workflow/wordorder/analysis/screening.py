"""Drop the lines that are not translations, from all files alike, and remove wrapper text.

A wrapper is text such as `Translation:` that a system adds. It is recognised by being on most
lines and having no links. A line that is not a translation has a low alignment confidence.
"""

import itertools
import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import regex

from wordorder.align.aligner import Aligner
from wordorder.align.links import format_links, parse_links
from wordorder.align.stretches import Stretch
from wordorder.analysis.linked import Linked, Translation
from wordorder.errors import UserError
from wordorder.util.files import PathLike
from wordorder.util.language_codes import base
from wordorder.util.parallel import Track, untracked

logger = logging.getLogger(__name__)

_MIN_LINES = 3  # to show that they share a wrapper
_MIN_SHIFTED = 5
_LETTERS, _STOP = regex.compile(r"\p{L}+"), regex.compile(r"\p{Sentence_Terminal}+")


def _remark(linked: Linked, text: str) -> Linked:
    logger.warning(text)
    return replace(linked, remarks=[*linked.remarks, text])


def _leave_out(linked: Linked, name: str, reason: str, lines: Iterable[int]) -> Linked:
    if not (new := [line for line in lines if line not in linked.left_out]):
        return linked
    linked = replace(linked, left_out=linked.left_out | dict.fromkeys(new, f"{name} is {reason}"))
    found = f"{name} is {reason} on {len(new):,} of {len(linked.source):,} lines"
    if not linked.kept:
        raise UserError(f"{found}, which leaves nothing to analyse. Check the file.")
    return _remark(linked, f"{found}, first on line {new[0] + 1:,}. No score includes such lines.")


def is_copy(source: str, line: str, fewest_words: int = 4) -> bool:
    """Tell whether a line repeats its source. A short line may be a name, so is no copy."""
    words = _LETTERS.findall(source.lower())
    return len(words) >= fewest_words and words == _LETTERS.findall(line.lower())


def without_blanks_and_copies(linked: Linked) -> Linked:
    def blank(lines: Sequence[str]) -> list[int]:
        return [number for number, line in enumerate(lines) if not line]

    for each in linked.translations:
        if not each.outside and len(blank(each.lines)) > len(each.lines) / 2:
            # A system of the study's own has failed. Drop it, so the others keep their lines.
            others = [other for other in linked.translations if other is not each]
            remark = f"{each.name} is blank on most lines, so it is not analysed."
            linked = _remark(replace(linked, translations=others), remark)
    for name, lines in [("The source", linked.source), *(t[:2] for t in linked.translations)]:
        linked = _leave_out(linked, name, "blank", blank(lines))
    two_languages = len(set(map(base, linked.languages))) == 2
    for each in linked.translations if two_languages else ():
        copies = [n for n in linked.kept if is_copy(linked.source[n], each.lines[n])]
        # A file of only copies has passed the language check, so the user intends it.
        only_copies = all(is_copy(linked.source[n], each.lines[n], 0) for n in linked.kept)
        if each.outside and not only_copies:
            linked = _leave_out(linked, each.name, "a copy of the source", copies)
    return linked


def _shared_start(lines: Sequence[Sequence[str]]) -> list[str]:
    """Find the tokens that most lines start with. Any number stands for any other."""
    shapes = [[regex.sub(r"\d+", "0", token) for token in line] for line in lines]
    start: list[str] = []
    while following := Counter(shape[len(start)] for shape in shapes if shape[len(start) + 1 :]):
        ((token, count),) = following.most_common(1)
        if count < max(_MIN_LINES, len(lines) / 2):
            break
        shapes = [shape for shape in shapes if shape[len(start) : len(start) + 1] == [token]]
        start.append(token)
    return start


def _wrappers(lines: Iterable[str]) -> tuple[list[str], list[str]]:
    """Find what most lines have before and after their sentence.

    An opening must end in punctuation, or it is just a common first word. A closing follows the
    sentence's full stop, or has no letters.
    """
    distinct = [line.split() for line in set(lines)]
    opening = _shared_start(distinct)
    closing = _shared_start([line[::-1] for line in distinct])[::-1]
    while opening and opening[-1].isalpha():
        opening.pop()
    if stops := [place for place, token in enumerate(closing) if _STOP.fullmatch(token)]:
        return opening, closing[stops[0] + 1 :]
    return opening, [*itertools.takewhile(lambda t: not _LETTERS.search(t), closing[::-1])][::-1]


def _unwrapped(
    linked: Linked, each: Translation, wrapper: list[str], at_start: bool
) -> Translation:
    """Remove a wrapper from its lines, unless most of its tokens have links to the source."""
    pattern = " ?".join(r"\d+" if c == "0" else regex.escape(c) for c in "".join(wrapper))
    search = regex.compile(f"^{pattern} " if at_start else f" {pattern}$").search
    lines, links, unlinked, tokens = list(each.lines), list(each.links), 0, 0
    for n in linked.kept:
        if match := search(lines[n]):
            words, size, own = lines[n].split(), match[0].count(" "), parse_links(links[n])
            inner = slice(size, len(words)) if at_start else slice(0, len(words) - size)
            outer = {*range(len(words))} - {*range(len(words))[inner]}
            unlinked, tokens = unlinked + len(outer - {j for _, j in own}), tokens + size
            part = Stretch(slice(0, len(linked.source[n].split())), inner)
            lines[n], links[n] = " ".join(words[inner]), format_links(part.links(own))
    return each._replace(lines=lines, links=links) if unlinked > tokens / 2 else each


def without_wrappers(linked: Linked) -> Linked:
    found = []
    for each in linked.translations:
        wrappers = _wrappers(each.lines[n] for n in linked.kept) if each.outside else ([], [])
        for wrapper, at_start in zip(wrappers, [True, False], strict=True):
            if wrapper and (bare := _unwrapped(linked, each, wrapper, at_start)) is not each:
                each, edge = bare, "start" if at_start else "end"
                shared = f"Most lines of {each.name} {edge} with “{' '.join(wrapper)}”"
                linked = _remark(linked, f"{shared}, which translates nothing and is taken off.")
        found.append(each)
    return replace(linked, translations=found)


def _without_unrelated(linked: Linked, confidences: Sequence[Sequence[float]]) -> Linked:
    """Drop lines with an unusually low confidence. Raise if the files seem to be misaligned."""
    kept = np.array(linked.kept)
    scores = np.array(confidences)[:, kept]
    typical = np.percentile(scores, 75, axis=1).max()
    low = max(0.4, 0.6 * typical)
    for each, own in zip(linked.translations, scores, strict=True):
        if not each.outside:
            continue
        # Find the line from which on the confidence is most consistently low.
        shortfalls = (low - own)[::-1].cumsum()[::-1]
        start = shortfalls.argmax()
        is_long_run = len({each.lines[n] for n in kept[start:]}) >= min(_MIN_SHIFTED, len(kept))
        if is_long_run and shortfalls[start] > 0 and np.median(own[start:]) < low:
            raise UserError(
                f"From line {kept[start] + 1:,} on, {each.name} does not seem to translate the "
                "source. Has a line been added or lost there? If the lines do match, this aligner "
                "cannot read them: choose another with --model, or give --links."
            )
        unrelated = kept[own < max(0.3, 0.5 * typical)].tolist()
        linked = _leave_out(linked, each.name, "no translation of the source", unrelated)
    return linked


def link(
    texts: Linked,
    aligner: Aligner,
    cache: PathLike | None,
    training: Sequence[Sequence[str]] = (),
    track: Track = untracked,
) -> Linked:
    """Link the kept lines, relink after removing any wrapper, and drop unrelated pairs."""
    while True:
        rows = zip(texts.source, *(each.lines for each in texts.translations), strict=True)
        blank = [""] * len(texts.translations)
        wanted = [(row[0], *blank) if n in texts.left_out else row for n, row in enumerate(rows)]
        found = aligner.link(wanted, texts.languages, training=training, cache=cache)
        columns = list(zip(*track(found, "Linking words", len(wanted)), strict=True))
        translations = [
            each._replace(links=[pair.links for pair in column])
            for each, column in zip(texts.translations, columns, strict=True)
        ]
        linked = replace(texts, translations=translations, signature=aligner.signature)
        if (texts := without_wrappers(linked)) == linked:
            return _without_unrelated(linked, [[pair.confidence for pair in c] for c in columns])
