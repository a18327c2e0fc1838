"""Fill the templates, which hold all of the report's sentences."""

import functools
import re
from collections.abc import Callable
from typing import Any

import jinja2
from babel import Locale

from wordorder.metrics.literalness import ANALYSED
from wordorder.report import showcase, terms
from wordorder.report.contents import TEMPLATES
from wordorder.util.language_codes import base


def language(code: str) -> str:
    """Give a language's English name, and its code too where that says more."""
    name = Locale("en").languages.get(base(code))
    return code if name is None else name if code.isalpha() else f"{name} ({code})"


def _cell(text: str) -> str:
    return f"{int(text):,}" if text.isascii() and text.isdecimal() and len(text) < 16 else text


def _separator(loop: Any) -> str:
    """Follow an item of a list in a sentence."""
    return "" if loop.last else " and " if loop.revindex == 2 else ", "


_FILTERS: dict[str, Callable[..., object]] = {
    "cell": _cell,
    "thousands": "{:,}".format,
    "direction": showcase.direction,
    "heading": terms.heading,
    "item": lambda key, mapping: mapping[key],
    "language": language,
    "listing": terms.listing,
    "millions": terms.millions,
    "number": terms.number,
    "separator": _separator,
    "share": "{:.0%}".format,
}


@functools.cache
def jinja_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.do"],
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(_FILTERS)
    environment.tests.update(published=terms.is_published)
    environment.globals.update(terms=terms, ANALYSED=ANALYSED, note=note, note_lines=note_lines)
    return environment


def _close_up(text: str) -> str:
    """A template may break its line before a punctuation mark."""
    return re.sub(r"[ ]*\n\s*(?=[.,;:][\s<])", "", text)


def render(template: str, **context: object) -> str:
    return _close_up(jinja_environment().get_template(template).render(context))


def note_lines(name: str, *arguments: object) -> list[str]:
    """Call one of the macros of notes.txt."""
    macro = getattr(jinja_environment().get_template("notes.txt").module, name)
    return _close_up(f"{macro(*arguments)} ").strip().split("\n")


def note(name: str, *arguments: object) -> str:
    return " ".join(" ".join(note_lines(name, *arguments)).split())
