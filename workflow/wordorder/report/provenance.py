"""What the jobs left beside their outputs: the time and memory that they took, and versions."""

import re
from collections.abc import Iterator
from pathlib import Path

from wordorder.util.files import PathLike, read_table


def stages(benchmarks: PathLike) -> Iterator[dict[str, str]]:
    """Sum Snakemake's benchmarks by rule. A very short job ends before its memory is sampled."""
    for rule in sorted(Path(benchmarks).glob("*")):
        files = rule.glob("*.tsv") if rule.is_dir() else [rule]
        if runs := [row for path in files for row in read_table(path)]:
            peaks = [float(row["max_rss"]) for row in runs if row["max_rss"][:1].isdigit()]
            yield {
                "stage": rule.stem,
                "jobs": str(len(runs)),
                "seconds": str(round(sum(float(row["s"]) for row in runs))),
                "peak MB": str(round(max(peaks))) if any(peaks) else "",
            }


def versions(logs: PathLike) -> list[str]:
    """List the software that the jobs name at the end of their logs."""
    texts = (path.read_text("utf-8", "replace") for path in Path(logs).rglob("*.log"))
    lines = (line for text in texts for line in re.findall(r" INFO Ran with: (.*)", text))
    return sorted({item for line in lines for item in line.split(", ")}, key=str.lower)
