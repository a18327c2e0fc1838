"""Pick sentences to show. They are chosen without regard to which system does better."""

import difflib
import itertools
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wordorder.align.links import Link, read_aligned
from wordorder.metrics.labels import FOUND
from wordorder.report.results import Results
from wordorder.util.files import PathLike, read_json, read_lines


@dataclass(frozen=True)
class TextSample:
    """A main test set, with `language` as the one that is written. Only a reorderer's has links."""

    corpus: str
    language: str
    source: str
    reference: str
    outputs: dict[str, str]
    """Each system's output, of the first seed."""
    links: str = ""
    flip: bool = False
    """Whether the links run from the target to the source."""
    il: str = ""


@dataclass(frozen=True)
class WrdSample:
    """The main test set's instances, and one detector's folder of predictions."""

    label: dict[str, Any]
    x: str
    y: str
    predictions: str


@dataclass(frozen=True)
class Samples:
    reordering: list[TextSample] = field(default_factory=list)
    translation: list[TextSample] = field(default_factory=list)
    wrd: list[WrdSample] = field(default_factory=list)


def _line(path: PathLike, index: int) -> str:
    return next(itertools.islice(read_lines(path), index, None))


def direction(words: Sequence[str]) -> str:
    """Say which way most of the letters are read, as a value for HTML's `dir`."""
    kinds = Counter(map(unicodedata.bidirectional, "".join(words)))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"


def text_width(word: str) -> float:
    """Guess a word's width in pixels with a space, generously, since its font is not known."""
    letters = (c for c in word if unicodedata.category(c) not in ("Mn", "Cf"))
    return 14 + sum(9 if c < "\u0900" and not c.isupper() else 14 for c in letters)


def _misplaced(words: Sequence[str], right: Sequence[str]) -> set[int]:
    blocks = difflib.SequenceMatcher(None, words, right, autojunk=False).get_matching_blocks()
    return {*range(len(words))} - {i + k for i, _, size in blocks for k in range(size)}


def matches(upper: Sequence[str], lower: Sequence[str]) -> list[Link]:
    """Link each word above to an equal word below, and repeated words in their order."""
    places: dict[str, deque[int]] = defaultdict(deque)
    for position, word in enumerate(lower):
        places[word].append(position)
    return [(i, places[word].popleft()) for i, word in enumerate(upper) if places[word]]


def reordering_example(sample: TextSample) -> dict[str, Any]:
    """Of the test sentences on which the systems differ, take the first that is nearest to 8 words.

    Each drawing has the arguments of `render.drawing`.
    """
    pairs = list(read_aligned(sample.source, sample.reference, sample.links, sample.flip))
    rows = {"il (the input)": list(read_lines(sample.il))}
    rows |= {name: list(read_lines(path)) for name, path in sample.outputs.items()}
    ils, *outputs = rows.values()

    def dullness(i: int) -> tuple[bool, bool, int]:
        agree = len({output[i] for output in outputs}) < 2
        return agree, ils[i].split() == pairs[i][1], abs(len(pairs[i][1]) - 8)

    source, target, links = pairs[index := min(range(len(ils)), key=dullness)]
    drawings: dict[str, object] = (
        {"its translation": (source, target, links)} if sample.links else {}
    )
    for name, words in ((name, lines[index].split()) for name, lines in rows.items()):
        drawings[name] = words, target, matches(words, target), _misplaced(words, target)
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
