"""Pick sentences to show. They are chosen by length and place, never by a system's success."""

import itertools
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wordorder.align.links import Link, read_aligned
from wordorder.metrics.labels import FOUND
from wordorder.report.results import Results
from wordorder.report.samples import TextSample, WrdSample
from wordorder.util.files import PathLike, read_json, read_lines, read_tokens


def _line(path: PathLike, index: int) -> str:
    return next(itertools.islice(read_lines(path), index, None))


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


def reordering_example(sample: TextSample) -> dict[str, Any]:
    """Take the first test sentence nearest to 8 words whose IL differs from it.

    Returns pairs of rows of words, each pair with the lines to draw between them.
    """
    pairs = list(read_aligned(sample.source, sample.reference, sample.links, sample.flip))
    ils = list(read_tokens(sample.il))
    index = min(range(len(ils)), key=lambda i: (ils[i] == pairs[i][1], abs(len(ils[i]) - 8)))
    source, target, links = pairs[index]
    outputs = {name: _line(path, index).split() for name, path in sample.outputs.items()}
    linked = {"name": "translation", "upper": source, "lower": target, "lines": links}
    drawings = [linked] if sample.links else []
    drawings += [
        {"name": name, "upper": words, "lower": target, "lines": matches(words, target)}
        for name, words in ({"il (the input)": ils[index]} | outputs).items()
    ]
    return {"sample": sample, "line": index + 1, "drawings": drawings}


def translation_example(sample: TextSample) -> dict[str, Any]:
    """Take the sentences at the first and third quartile of the references' lengths."""
    references = list(read_lines(sample.reference))
    ranked = sorted(range(len(references)), key=lambda index: len(references[index]))
    sentences = {
        index + 1: {
            "source": _line(sample.source, index),
            "reference": references[index],
            "outputs": {name: _line(path, index) for name, path in sample.outputs.items()},
        }
        for index in (ranked[len(ranked) * quarter // 4] for quarter in (1, 3))
    }
    return {"sample": sample, "sentences": sentences}


def wrd_example(results: Results, samples: Sequence[WrdSample]) -> dict[str, Any]:
    """Take the instance that the best detector on dev kept its probabilities for."""

    def on_dev(sample: WrdSample) -> float:
        label = {key: str(sample.label[key]) for key in ("corpus", "system", "condition", "seed")}
        return results.on("wrd-scores", "dev").where(**label).mean(FOUND)

    best = max(samples, key=on_dev)
    shown = read_json(Path(best.predictions, f"{Path(best.x).stem}.json"))
    tokens, answer = (_line(path, shown["line"] - 1).split() for path in (best.x, best.y))
    gold = dict(zip(("insert", "original"), map(int, answer), strict=True))
    return {"label": best.label, "tokens": tokens, "gold": gold, **shown}
