"""Fill the templates, which hold all of the report's sentences."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

import jinja2
from babel import Locale
from markupsafe import Markup

from wordorder.align.links import Link
from wordorder.metrics.labels import SWAP
from wordorder.metrics.literalness import ANALYSED
from wordorder.report import results
from wordorder.report.contents import TEMPLATES
from wordorder.util.language_codes import base


def language(code: str) -> str:
    """Give a language's English name, and its code too where that says more."""
    name = Locale("en").languages.get(base(code))
    return code if name is None else name if code.isalpha() else f"{name} ({code})"


def direction(words: Sequence[str]) -> str:
    """Say which way most of the letters are read, as a value for HTML's `dir`."""
    kinds = Counter(map(unicodedata.bidirectional, "".join(words)))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"


def text_width(word: str) -> float:
    """Guess a word's width in pixels with a space, generously, since its font is not known."""
    letters = (c for c in word if unicodedata.category(c) not in ("Mn", "Cf"))
    return 14 + sum(9 if c < "\u0900" and not c.isupper() else 14 for c in letters)


def _cell(text: str) -> str:
    return f"{int(text):,}" if text.isascii() and text.isdecimal() and len(text) < 16 else text


def _separator(loop: Any) -> str:
    """Follow an item of a list in a sentence."""
    return "" if loop.last else " and " if loop.revindex == 2 else ", "


_FILTERS: dict[str, Callable[..., object]] = {
    "cell": _cell,
    "thousands": "{:,}".format,
    "direction": direction,
    "heading": results.heading,
    "item": lambda key, mapping: mapping[key],
    "language": language,
    "listing": results.listing,
    "millions": results.millions,
    "number": results.number,
    "separator": _separator,
    "share": "{:.0%}".format,
}


@functools.cache
def jinja_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html", "svg"]),
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.do"],
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(_FILTERS)
    environment.tests.update(published=results.is_published)
    environment.globals.update(terms=results, ANALYSED=ANALYSED, note=note, note_lines=note_lines)
    environment.globals.update(drawing=drawing, SWAP=SWAP, constructions=results.constructions)
    return environment


def _close_up(text: str) -> str:
    """A template may break its line before a punctuation mark."""
    return re.sub(r"[ ]*\n\s*(?=[.,;:][\s<])", "", text)


def render(template: str, **context: object) -> str:
    return _close_up(jinja_environment().get_template(template).render(context))


def drawing(
    upper: Sequence[str], lower: Sequence[str], links: Sequence[Link], marked: Collection[int] = ()
) -> Markup:
    """Draw two rows of words and their links as an SVG. `marked` are places in the upper row."""
    widths = [list(map(text_width, row)) for row in (upper, lower)]
    total, rows = max(*map(sum, widths), 1), []
    for words, own in zip((upper, lower), widths, strict=True):
        gap, is_rtl = (total - sum(own)) / max(1, len(own)), direction(words) == "rtl"
        xs = [sum(own[:n]) + width / 2 + gap * (n + 0.5) for n, width in enumerate(own)]
        rows.append((words, [round(total - x if is_rtl else x) for x in xs], is_rtl))
    return Markup(render("links.svg", rows=rows, links=links, marked=marked, width=round(total)))


def note_lines(name: str, *arguments: object) -> list[str]:
    """Call one of the macros of notes.txt."""
    macro = getattr(jinja_environment().get_template("notes.txt").module, name)
    return _close_up(f"{macro(*arguments)} ").strip().split("\n")


def note(name: str, *arguments: object) -> str:
    return " ".join(" ".join(note_lines(name, *arguments)).split())
