"""Pick examples for the page. They are chosen by length and place, never by a system's success."""

import itertools
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wordorder.align.links import Link, read_aligned
from wordorder.report.samples import ReorderingSample, WrdSample
from wordorder.util.files import PathLike, read_json, read_tokens


def _line(path: PathLike, index: int) -> list[str]:
    return next(itertools.islice(read_tokens(path), index, None))


def direction(words: Sequence[str]) -> str:
    """Say which way most of the letters are read, as a value for HTML's `dir`."""
    kinds = Counter(map(unicodedata.bidirectional, "".join(words)))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"


def matches(upper: Sequence[str], lower: Sequence[str]) -> list[Link]:
    """Link each word above to an equal word below, and repeated words in their order."""
    places: dict[str, deque[int]] = defaultdict(deque)
    for position, word in enumerate(lower):
        places[word].append(position)
    return [(i, places[word].popleft()) for i, word in enumerate(upper) if places[word]]


def reordering_example(sample: ReorderingSample) -> dict[str, Any]:
    """Take the first test sentence nearest to 8 words whose IL differs from it.

    Returns pairs of rows of words, each pair with the lines to draw between them.
    """
    pairs = list(read_aligned(sample.source, sample.target, sample.links, sample.flip))
    ils = list(read_tokens(sample.il))
    index = min(range(len(ils)), key=lambda i: (ils[i] == pairs[i][1], abs(len(ils[i]) - 8)))
    source, target, links = pairs[index]
    orders = {"IL": ils[index]} | {
        name: _line(path, index) for name, path in sample.outputs.items()
    }
    drawings = [{"name": "source", "upper": source, "lower": target, "lines": links}]
    drawings += [
        {"name": name, "upper": words, "lower": target, "lines": matches(words, target)}
        for name, words in orders.items()
    ]
    return {
        "title": f"{sample.language} in {sample.corpus}",
        "line": index + 1,
        "drawings": drawings,
    }


def wrd_example(sample: WrdSample) -> dict[str, Any]:
    title, x, y, predictions = sample.label["system"], sample.x, sample.y, sample.predictions
    shown = read_json(Path(predictions, f"{Path(x).stem}.json"))
    insert, original = map(int, _line(y, shown["line"] - 1))
    gold = {"insert": insert, "original": original}
    return {"title": title, "tokens": _line(x, shown["line"] - 1), "gold": gold, **shown}
