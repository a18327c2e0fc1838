"""Keep the tokens of text that comes with links, since the links count them."""

import html

import regex

from wordorder.text.normalise import INNER_SPACE, normalise
from wordorder.text.repairs import visible
from wordorder.text.tokenise import ENTITY

_MARK_HOLDER = "◌"
_LEADING_MARK = regex.compile(r"\p{Cf}*[\p{M}--\p{Default_Ignorable_Code_Point}]", regex.V1)


def keep_tokens(line: str) -> str:
    """Normalise a line so that every later stage finds the tokens that lay between its U+0020s.

    Other white space inside a token becomes ␣, and so does a token with nothing to see. A
    combining mark that begins a token gets ◌ to sit on.
    """
    return " ".join(
        token if token.isalnum() and token.isascii() else _kept(token)
        for token in line.split(" ")
        if token
    )


def _kept(token: str) -> str:
    token = normalise(ENTITY.sub(lambda entity: _unless_unseen(entity[0]), token))
    token = token.replace(" ", INNER_SPACE)
    if _LEADING_MARK.match(token):
        token = _MARK_HOLDER + token
    shown = visible(token)
    return shown.replace(" ", INNER_SPACE) or INNER_SPACE if " " in shown or not shown else token


def _unless_unseen(entity: str) -> str:
    """Undo an entity such as `&nbsp;` here, since the tokeniser would lose a token over it."""
    text = html.unescape(entity)
    return entity if visible(normalise(text)) else text
