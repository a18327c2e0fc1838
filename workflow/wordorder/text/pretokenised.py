"""Keep the tokens of text that comes with links, since the links count them."""

import html

from wordorder.text.normalise import INNER_SPACE, normalise
from wordorder.text.repairs import visible
from wordorder.text.tokenise import ENTITY

_MARK_HOLDER = "◌"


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
    # What the repairs would make of it, after another token
    first, *parts = visible(f"0 {token}").split()
    if first != "0":
        return _kept(_MARK_HOLDER + token)
    return token if len(parts) == 1 else INNER_SPACE.join(parts) or INNER_SPACE


def _unless_unseen(entity: str) -> str:
    """Undo an entity such as `&nbsp;` here, since the tokeniser would lose a token over it."""
    text = html.unescape(entity)
    return entity if visible(normalise(text)) else text
