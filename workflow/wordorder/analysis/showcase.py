"""The sentences that an analysis's page draws and searches."""

import itertools
import json
from typing import Any

import numpy as np

from wordorder.analysis.measure import SORTED_BY, Measured, swaps
from wordorder.metrics.labels import SWAP
from wordorder.report.render import direction

MOST_BYTES = 20_000_000
_EASY_LENGTHS = range(6, 61)
"""Of the source. In a shorter one a single link makes a huge difference, and a longer is wide."""


def sentences(measured: Measured) -> list[dict[str, Any]]:
    """Describe every line. If a page has no room for all, those whose crossings differ most."""
    linked, places = measured.linked, {n: place for place, n in enumerate(measured.linked.kept)}
    scores = {(s, m): measured.by_sentence(s, m) for s in measured.statistics for m in SORTED_BY}
    crossings = np.nan_to_num([scores[system, "crossings"] for system in measured.statistics])
    gaps = np.ptp(crossings, axis=0) if len(crossings) > 1 else crossings[0]
    ranked = (linked.kept[place] for place in np.argsort(-gaps, kind="stable"))
    chosen, room = [], MOST_BYTES
    for line in itertools.chain(ranked, linked.left_out):
        source, rows = linked.source[line], []
        for name, lines, links, _ in linked.translations:
            row: dict[str, Any] = {"text": lines[line], "dir": direction(lines[line]), "swaps": {}}
            for metric in SORTED_BY if line in places else ():
                value = scores[name, metric][places[line]]
                row[metric] = None if np.isnan(value) else round(float(value), 1)
            for (*ends, kind), moved in swaps(
                linked.arcs[line] if linked.arcs else (), links[line]
            ):
                if moved:
                    row["swaps"].setdefault(SWAP + kind, [ends])
            rows.append(row | {"links": links[line]})
        entry = {"line": line + 1, "left_out": linked.left_out.get(line), "rows": rows}
        entry |= {"source": {"text": source, "dir": direction(source)}}
        text = json.dumps(entry := entry | {"awkward": len(source.split()) not in _EASY_LENGTHS})
        # A page spells each of these characters out in six.
        if (room := room - len(text) - 5 * sum(map(text.count, "<>&'"))) < 0:
            break
        chosen.append(entry)
    return chosen
