"""Join the studies' scores in scores.tsv. The Snakefile imports this: standard library only."""

import os
from collections.abc import Sequence

from wordorder.metrics.labels import SCORES
from wordorder.util.files import PathLike, read_table, write_table


def collect_scores(tables: Sequence[PathLike], output: PathLike) -> None:
    write_table(output, SCORES, (row for table in tables for row in read_table(table)))


def is_stale(output: PathLike, tables: Sequence[PathLike]) -> bool:
    written = os.path.getmtime(output) if os.path.exists(output) else 0
    return any(os.path.getmtime(table) > written for table in tables)
