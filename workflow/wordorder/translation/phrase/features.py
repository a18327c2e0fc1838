"""The model's features, and their weights in Moses' format."""

import numpy as np

from wordorder.errors import UserError, suggestion
from wordorder.util.arrays import Array
from wordorder.util.files import PathLike, read_tokens, write_lines

MONOTONE, SWAP, DISCONTINUOUS = range(3)

# Places in a vector of features or weights. Those before BEFORE belong to a phrase pair alone.
UNKNOWN_WORDS, WORDS, PHRASES, TRANSLATION = range(4)
BEFORE = 7  # a phrase's three orientations to the previous phrase
AFTER = 10  # and to the next
DISTORTION, LM = 13, 14
ORDER = 15  # how far the words' order goes against a pairwise model's
FEATURES = 16

_GUIDE = "WordOrder0="
"""Moses has no such feature, so only a system that uses it has this line."""
_DEFAULTS = {
    "UnknownWordPenalty0=": [1.0],
    "WordPenalty0=": [-1.0],
    "PhrasePenalty0=": [0.2],
    "TranslationModel0=": [0.2] * 4,
    "LexicalReordering0=": [0.3] * 6,
    "Distortion0=": [0.3],
    "LM0=": [0.5],
    _GUIDE: [0.0],
}


def default_weights(guided: bool = False) -> Array:
    """Return the weights that Moses starts from. A guide takes over most of distortion's part."""
    weights = np.concatenate(list(_DEFAULTS.values()))
    if guided:
        weights[[DISTORTION, ORDER]] = 0.03, 0.15
    return weights


def read_weights(path: PathLike) -> Array:
    try:
        lines = list(read_tokens(path))
    except (OSError, UnicodeDecodeError) as error:
        raise UserError(f"Cannot read the weights in {path}: {error}") from None
    found = {_GUIDE: np.zeros(1)}
    for number, fields in enumerate(lines, 1):
        if not fields or fields[0].startswith("#") or fields == ["[weight]"]:
            continue
        name, place = fields[0], f"{path}, line {number}"
        if name not in _DEFAULTS:
            raise UserError(f"{place}: '{name}' is not a feature. {suggestion(name, _DEFAULTS)}")
        try:
            found[name] = np.array(fields[1:], float)
        except ValueError:
            found[name] = np.empty(0)
        if len(found[name]) != len(_DEFAULTS[name]) or not np.isfinite(found[name]).all():
            raise UserError(f"{place}: write {len(_DEFAULTS[name])} number(s) after '{name}'.")
    if missing := [name for name in _DEFAULTS if name not in found]:
        raise UserError(f"{path} lacks weights. Add a line for each of: {' '.join(missing)}")
    return np.concatenate([found[name] for name in _DEFAULTS])


def write_weights(path: PathLike, weights: Array) -> None:
    values = iter(weights.tolist())
    rows = ([name, *(repr(next(values)) for _ in row)] for name, row in _DEFAULTS.items())
    write_lines(path, (" ".join(row) for row in rows if row[0] != _GUIDE or weights[ORDER]))
