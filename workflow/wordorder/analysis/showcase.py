"""Choose the sentences in which two translations differ most, as far as a page has room."""

import itertools
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from wordorder.align.links import parse_links
from wordorder.analysis.measure import SORTED_BY, Measured
from wordorder.report.showcase import direction

MOST_SENTENCES, MOST_BYTES = 400, 3_000_000
_LENGTHS = 6, 60
"""Of the source. In a shorter one, a single link makes a huge difference."""


def _candidates(measured: Measured) -> Iterator[int]:
    """Take each pair's and metric's most differing line, then their second, and so on."""
    systems = list(measured.statistics)
    lengths = measured.statistics[systems[0]]["length"]
    awkward = (lengths < _LENGTHS[0]) | (lengths > _LENGTHS[1])
    rankings = []
    for metric in SORTED_BY:
        scores = [measured.by_sentence(system, metric) for system in systems]
        # One translation alone is set against the source's own order.
        for ours, theirs in list(itertools.combinations(scores, 2)) or [(scores[0], 0 * lengths)]:
            gaps = np.nan_to_num(np.abs(ours - theirs), nan=-1)
            rankings.append(np.lexsort([-gaps, awkward])[:MOST_SENTENCES].copy())
    return iter(dict.fromkeys(np.array(rankings).T.ravel().tolist()))


def _row(line: str) -> dict[str, Any]:
    return {"words": line.split(), "dir": direction(line.split())}


def sentences(measured: Measured) -> list[dict[str, Any]]:
    """Give each chosen line's number and source, and each translation's words, links and scores."""
    linked, chosen, room = measured.linked, [], MOST_BYTES
    scores = {(s, m): measured.by_sentence(s, m) for s in measured.statistics for m in SORTED_BY}
    for place in itertools.islice(_candidates(measured), MOST_SENTENCES):
        line = linked.kept[place]
        translations = [
            _row(each.lines[line])
            | {"links": parse_links(each.links[line])}
            | {m: round(float(np.nan_to_num(scores[each.name, m][place])), 1) for m in SORTED_BY}
            for each in linked.translations
        ]
        entry = {"line": line + 1, "source": _row(linked.source[line]), "rows": translations}
        # A page spells each of these characters out in six.
        text = json.dumps(entry)
        if (size := len(text) + 5 * sum(map(text.count, "<>&'"))) <= room:
            chosen.append(entry)
            room -= size
    return chosen
