"""Compare the analysis's metrics under human links and under the default aligner's.

Usage: python benchmarks/analysis_trust.py FOLDER...

Each folder has the tokenised files `src` and `tgt`, and human `links`. The table gives both values,
and Pearson's correlation over the sentences.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from wordorder.api.analyse import analyse
from wordorder.util.files import read_table


def compare(folder: Path) -> dict[str, str]:
    """`lrscore` takes the human links as the reference's."""
    source, target = folder / "src", folder / "tgt"
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        analyse(source, target, tokenized=True, output=first)
        links = [Path(first, "links", "tgt.links"), folder / "links"]
        rows = analyse(source, target, reference=target, links=links, output=second)
        sentences = read_table(Path(second, "sentences.tsv"))
    half, cells = len(sentences) // 2, {}
    for ours, human in zip(rows[: len(rows) // 2], rows[len(rows) // 2 :], strict=True):
        metric = ours["metric"]
        both = zip(sentences[:half], sentences[half:], strict=True)
        pairs = [(float(a[metric]), float(b[metric])) for a, b in both if a[metric] and b[metric]]
        cells[metric] = f"{human['value']:.1f} / {ours['value']:.1f}"
        if metric != "lrscore":
            xs, ys = zip(*pairs, strict=True)
            cells[metric] += f" ({statistics.correlation(xs, ys):.2f})"
    return cells


if __name__ == "__main__":
    columns = {folder.name: compare(folder) for folder in map(Path, sys.argv[1:])}
    print(f"| metric | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for metric in next(iter(columns.values())):
        print(f"| `{metric}` | {' | '.join(cells[metric] for cells in columns.values())} |")
