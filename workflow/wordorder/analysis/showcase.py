"""The sentences that an analysis's page draws and searches."""

import itertools
import json
from typing import Any

import numpy as np

from wordorder.analysis.measure import SORTED_BY, Measured, swaps
from wordorder.metrics.labels import SWAP
from wordorder.report.render import direction

MAX_BYTES = 20_000_000
_EASY_LENGTHS = range(6, 61)
"""Source lengths that make good examples: shorter ones are noisy, and longer ones too wide."""


def sentences(measured: Measured) -> list[dict[str, Any]]:
    """Describe the lines that fit into the page, those whose crossings differ most first."""
    linked, places = measured.linked, {n: place for place, n in enumerate(measured.linked.kept)}
    scores = {(s, m): measured.by_sentence(s, m) for s in measured.statistics for m in SORTED_BY}
    crossings = np.nan_to_num([scores[system, "crossings"] for system in measured.statistics])
    gaps = np.ptp(crossings, axis=0) if len(crossings) > 1 else crossings[0]
    ranked = (linked.kept[place] for place in np.argsort(-gaps, kind="stable"))
    chosen, room = [], MAX_BYTES
    for line in itertools.chain(ranked, linked.left_out):
        source, arcs, rows = linked.source[line], linked.arcs[line] if linked.arcs else (), []
        for name, lines, links, _ in linked.translations:
            row: dict[str, Any] = {"text": lines[line], "dir": direction(lines[line]), "swaps": {}}
            for metric in SORTED_BY if line in places else ():
                value = scores[name, metric][places[line]]
                row[metric] = None if np.isnan(value) else round(float(value), 1)
            for (*ends, kind), moved in swaps(arcs, links[line]):
                if moved:
                    row["swaps"].setdefault(SWAP + kind, [ends])
            rows.append(row | {"links": links[line]})
        entry = {"line": line + 1, "left_out": linked.left_out.get(line), "rows": rows}
        entry |= {"source": {"text": source, "dir": direction(source)}}
        text = json.dumps(entry := entry | {"awkward": len(source.split()) not in _EASY_LENGTHS})
        # In the page, each of these characters becomes a six-character escape.
        if (room := room - len(text) - 5 * sum(map(text.count, "<>&'"))) < 0:
            break
        chosen.append(entry)
    return chosen
