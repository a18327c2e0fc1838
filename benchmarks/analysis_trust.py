"""Compare the analysis's metrics under human links and under an aligner's.

Usage: python benchmarks/analysis_trust.py FOLDER LINKS

FOLDER has the tokenised files `src` and `tgt`, and human `links`. LINKS is the aligner's: from
`wordorder align`, or for a set that the head is trained on, from `head.py --folds`. The table gives
both values, and Pearson's correlation over the sentences.
"""

import statistics
import sys
from pathlib import Path

from wordorder.api.analyse import analyse


def main(folder: Path, found: Path) -> None:
    """`lrscore` takes the human links as the reference's."""
    source, target, links = folder / "src", folder / "tgt", [found, folder / "links"]
    result = analyse(source, {"ours": target}, reference=target, links=links, tokenized=True)
    values = {(row["system"], row["metric"]): row["value"] for row in result}
    half = len(result.sentences) // 2
    for metric in result.measured.metrics("reference"):
        both = zip(result.sentences[:half], result.sentences[half:], strict=True)
        pairs = [(a[metric], b[metric]) for a, b in both if None not in (a[metric], b[metric])]
        correlation = statistics.correlation(*zip(*pairs, strict=True))
        human, ours = values["reference", metric], values["ours", metric]
        print(f"{metric}\t{human:.1f} / {ours:.1f} ({correlation:.2f})")
    print(f"lrscore\t100.0 / {values['ours', 'lrscore']:.1f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
