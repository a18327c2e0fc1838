"""Join the studies' scores in scores.tsv."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from wordorder.metrics.labels import SCORES
from wordorder.util.files import PathLike, read_table, write_table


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
    """Let scores.tsv have the rows of just those tables that were made with these keys."""
    current = [
        table
        for table, key in keys.items()
        if Path(table).exists() and key_file(table).exists() and key_file(table).read_text() == key
    ]
    if keys and not current:
        output.unlink(missing_ok=True)
    elif not output.exists() or read_table(output) != [r for t in current for r in read_table(t)]:
        collect_scores(current, output)
