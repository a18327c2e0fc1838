"""Pick sentences to show. They are chosen without regard to which system does better."""

import difflib
import itertools
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Any

from wordorder.align.links import Link, read_aligned
from wordorder.config.sections import folder_name
from wordorder.metrics.labels import FOUND
from wordorder.paths import Paths
from wordorder.report.comparisons import Comparison
from wordorder.report.results import Results
from wordorder.util.files import PathLike, read_json, read_lines


def _line(path: PathLike, index: int) -> str:
    return next(itertools.islice(read_lines(path), index, None))


def _misplaced(words: Sequence[str], right: Sequence[str]) -> set[int]:
    blocks = difflib.SequenceMatcher(None, words, right, autojunk=False).get_matching_blocks()
    return {*range(len(words))} - {i + k for i, _, size in blocks for k in range(size)}


def matches(upper: Sequence[str], lower: Sequence[str]) -> list[Link]:
    """Link each word above to an equal word below, and repeated words in their order."""
    places: dict[str, deque[int]] = defaultdict(deque)
    for position, word in enumerate(lower):
        places[word].append(position)
    return [(i, places[word].popleft()) for i, word in enumerate(upper) if places[word]]


def _outputs(paths: Paths, study: str, group: Comparison, file: str) -> dict[str, list[str]]:
    """Read what each system wrote, with the first seed."""
    place, seed = (study, group.corpus, group.target), paths.study.seeds[0]
    models = {name: paths.model(*place, name, seed) for name in group.own if name != "il"}
    return {name: list(read_lines(f"{paths.predictions(m)}/{file}")) for name, m in models.items()}


def reordering_example(paths: Paths, group: Comparison) -> dict[str, Any]:
    """Of the test sentences on which the systems differ, take the first that is nearest to 8 words.

    Each drawing has the arguments of `render.drawing`.
    """
    corpus, codes = group.corpus, (group.source, group.target)
    file = paths.links(corpus, "test") if paths.languages(corpus)[1:] else None
    texts = [paths.text(corpus, "test", code) for code in codes]
    pairs = list(read_aligned(texts[0], texts[1], file, paths.flipped(corpus, group.target)))
    rows = {"il (the input)": list(read_lines(paths.il(corpus, "test", group.target)))}
    rows |= _outputs(paths, "reordering", group, "test.txt")
    ils, *outputs = rows.values()

    def rank(i: int) -> tuple[bool, bool, int]:
        agree = len({output[i] for output in outputs}) < 2
        return agree, ils[i].split() == pairs[i][1], abs(len(pairs[i][1]) - 8)

    source, target, links = pairs[index := min(range(len(ils)), key=rank)]
    drawings: dict[str, object] = {"its translation": (source, target, links)} if file else {}
    for name, words in ((name, lines[index].split()) for name, lines in rows.items()):
        drawings[name] = words, target, matches(words, target), _misplaced(words, target)
    return {"line": index + 1, "drawings": drawings}


def translation_example(paths: Paths, group: Comparison) -> dict[int, dict[str, Any]]:
    """Take the lines at the first and third quartile of the references' lengths."""
    test = paths.main_sets(group.corpus)[1]
    source = paths.raw_text(group.corpus, test, group.source)
    references = list(read_lines(paths.raw_text(group.corpus, test, group.target)))
    outputs = _outputs(paths, "smt", group, f"{test}.detok.txt")
    ranked = sorted(range(len(references)), key=lambda index: len(references[index]))
    return {
        index + 1: {
            "source": _line(source, index),
            "reference": references[index],
            "outputs": {name: lines[index] for name, lines in outputs.items()},
        }
        for index in (ranked[len(ranked) * quarter // 4] for quarter in (1, 3))
    }


def wrd_example(paths: Paths, results: Results) -> dict[str, Any]:
    """Take the instance that the best detector on dev kept its probabilities for."""
    detectors = (row for row in results.on("wrd-scores", "dev").where(metric=FOUND) if row["seed"])
    best = max(detectors, key=lambda row: float(row["value"]))
    system = f"{folder_name(best['system'])}/{best['condition']}"
    model = paths.model("probing", best["corpus"], best["source"], system, best["seed"])
    test = results.on("wrd-scores").first["testset"].partition("/")[2]
    shown = read_json(f"{paths.predictions(model)}/{test}.json")
    tokens, answer = (_line(paths.instances(test, end), shown["line"] - 1).split() for end in "xy")
    gold = dict(zip(("insert", "original"), map(int, answer), strict=True))
    return {"label": best, "tokens": tokens, "gold": gold, **shown}
