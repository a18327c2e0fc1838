"""What varies between texts: the apostrophe's form, some capitals, and some spaces."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from wordorder.config.sections import Language
from wordorder.util.language_codes import base

Choice = TypeVar("Choice")

_STRAIGHT = re.compile(r"(?<!\w)'\S(?:.*?\S)??'(?!\w)|'")


@dataclass(frozen=True)
class Habits:
    """Where a text departs from the rules of `detokenise`, which also names the contexts."""

    apostrophe: str = "'"
    inner_apostrophes: bool = False
    """Whether most single marks are inside words. It matters where tokenising cuts those."""
    capitals: dict[str, bool] = field(default_factory=dict)
    gaps: dict[str, str] = field(default_factory=dict)

    def spell(self, sentence: str) -> str:
        """Give apostrophes their form. A pair of single quotation marks stays."""

        def spelt(match: re.Match[str]) -> str:
            text = match[0]
            return (
                f"'{text[1:-1].replace(text[0], self.apostrophe)}'" if text[1:] else self.apostrophe
            )

        return sentence if self.apostrophe == "'" else _STRAIGHT.sub(spelt, sentence)


def choose(habits: Mapping[str, Choice], contexts: Sequence[str], by_rule: Choice) -> Choice:
    """Follow the habit of the most specific context that has one."""
    return next((habits[each] for each in reversed(contexts) if each in habits), by_rule)


def usual_habits(language: Language) -> Habits:
    """Stand in where there is no text to learn from, as in the folders of earlier releases."""
    code, gaps = base(language.code), {}
    if code == "fr":
        gaps = {f"* {mark}": " " for mark in "?!:;%»›"} | {"« *": " ", "‹ *": " "}
        gaps |= {f"{side} :3": "" for side in "0a"}  # As in 10:30, where it joins both sides.
    elif code in ("en", "ga", "he", "ko", "mt"):
        gaps = {f"{sign} 0": "" for sign in "$£€¥₪₩₹"}
    inner = code in ("be", "br", "ca", "cy", "ga", "gd", "mt", "oc", "sw", "tr", "uk", "uz")
    return Habits("'", inner, {":": False} if language.revision > 1 else {}, gaps)
