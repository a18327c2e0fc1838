"""What is scored, and the columns of scores.tsv, which outside scripts rely on."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordorder.util.files import PathLike, read_table, write_table

Label = Mapping[str, Any]

LEVEL = 0.05
"""A difference is significant if its p-value is below this."""
FOUND = "both_lenient"
"""WRD's main metric. Unlike the paper's `both`, it accepts either label of an adjacent swap."""
SWAP = "swap-"
"""Begins the name of each dependency relation's metric."""
LABEL = ["study", "corpus", "source", "target", "system", "condition", "testset", "seed"]
"""What was scored. Every table of results starts with these."""
ESTIMATE = ["metric", "value", "low", "high", "n"]
SCORES = [*LABEL, *ESTIMATE]
TESTS = [*LABEL, "baseline", "metric", "delta", "low", "high", "p", "n"]
REMARKS = [*LABEL, "remark"]


def run_label(
    study: str,
    corpus: str,
    source: str,
    target: str,
    system: str,
    seed: int | None,
    split: str | None = None,
    condition: str | None = None,
) -> dict[str, Any]:
    cells = study, corpus, source, target, system, condition, split and f"{corpus}/{split}", seed
    return dict(zip(LABEL, cells, strict=True))


@dataclass(frozen=True)
class Hypotheses:
    """One system's output on one test set. The form that has no file is derived from the other."""

    label: dict[str, Any]
    tokenised: str | None
    raw: str | None
    encoding: str | None = None
    outside: bool = False
    """Whether the file is the user's own, and not the workflow's."""


@dataclass(frozen=True)
class Evaluation:
    """A test set's references in one language, and all that is scored against them."""

    testset: str
    reference: str
    """The workflow's tokenised, truecased file."""
    raw_reference: str
    more_references: list[str]
    """The user's own raw files."""
    outputs: list[Hypotheses]


@dataclass(frozen=True)
class Analysed:
    """One translation of a test set, as the analysis study reads it."""

    name: str
    file: str | None
    """None for the test set's own reference."""
    outside: bool = False
    tokenized: bool = False
    encoding: str | None = None


@dataclass(frozen=True)
class OrderedSet:
    """Sentences, the links that give their words' order in another language, and predictions."""

    text: str
    links: str
    flip: bool
    """Whether the links have the positions of `text` first."""
    labels: list[dict[str, Any]]
    orders: list[str | None]
    """Each system's file of orders. The baseline comes first, and has none."""


def comparisons(
    runs: Sequence[Label], column: str, baselines: Sequence[str]
) -> Iterator[tuple[int, int]]:
    """Yield the indices of each run and baseline that differ in `column` alone, once a pair.

    A baseline without a seed goes with every seed.
    """
    rank = {name: number for number, name in enumerate(baselines)}
    others = [key for key in LABEL if key not in (column, "seed")]
    for (i, run), (j, baseline) in itertools.permutations(enumerate(runs), 2):
        if (
            rank.get(baseline[column], len(rank)) < rank.get(run[column], len(rank))
            and baseline["seed"] in (None, run["seed"])
            and all(baseline[key] == run[key] for key in others)
        ):
            yield i, j


def collect_scores(
    tables: Sequence[PathLike], scores: PathLike, columns: Sequence[str] = SCORES
) -> None:
    write_table(scores, columns, (row for table in tables for row in read_table(table)))


def key_file(table: PathLike) -> Path:
    """Name the file that says from which config and data a table was made."""
    return Path(table).with_name(f".{Path(table).stem}.key")


def write_key(key: str, key_file: Path) -> None:
    key_file.write_text(key)


def refresh_scores(keys: Mapping[str, str], output: Path) -> None:
    """Rewrite scores.tsv from only those tables whose stored key is still current."""
    current = [
        table
        for table, key in keys.items()
        if Path(table).exists() and key_file(table).exists() and key_file(table).read_text() == key
    ]
    if keys and not current:
        output.unlink(missing_ok=True)
    elif not output.exists() or read_table(output) != [r for t in current for r in read_table(t)]:
        collect_scores(current, output)
