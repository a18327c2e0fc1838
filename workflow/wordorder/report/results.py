"""Look results up in the workflow's TSV files, and combine their seeds."""

import statistics
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from wordorder.config.sections import Study
from wordorder.util.files import PathLike, read_table

Row = Mapping[str, str]


class Score(NamedTuple):
    """Means over the seeds, of the value and of its interval's ends; and the seeds' deviation."""

    value: float
    low: float
    high: float
    spread: float | None


class Rows:
    def __init__(self, rows: Iterable[Row]) -> None:
        self._rows = list(rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def where(self, **cells: str) -> "Rows":
        return Rows(row for row in self if all(row[key] == cells[key] for key in cells))

    def by(self, *columns: str) -> dict[tuple[str, ...], "Rows"]:
        """Group the rows, in the order in which they come."""
        groups: dict[tuple[str, ...], list[Row]] = {}
        for row in self:
            groups.setdefault(tuple(row[column] for column in columns), []).append(row)
        return {key: Rows(rows) for key, rows in groups.items()}

    def each(self, column: str) -> dict[str, "Rows"]:
        return {key: rows for (key,), rows in self.by(column).items()}

    def numbers(self, column: str) -> list[float]:
        return [float(row[column]) for row in self]

    def score(self, metric: str, column: str = "value") -> Score:
        """Combine the rows of one metric, which must differ in their seed alone."""
        rows = self.where(metric=metric)
        values = rows.numbers(column)
        means = (statistics.fmean(rows.numbers(name)) for name in (column, "low", "high"))
        value, low, high = means
        return Score(value, low, high, statistics.stdev(values) if len(values) > 1 else None)

    def sign(self, metric: str) -> int:
        """Of a paired test: 1 or -1 if every seed's interval lies on that side of 0, else 0."""
        rows = self.where(metric=metric)
        return (min(rows.numbers("low")) > 0) - (max(rows.numbers("high")) < 0)


@dataclass(frozen=True)
class Results:
    study: Study
    tables: Mapping[str, Rows]

    @classmethod
    def load(cls, study: Study, table_paths: Iterable[PathLike]) -> "Results":
        return cls(study, {Path(path).stem: Rows(read_table(path)) for path in table_paths})

    def __getitem__(self, name: str) -> Rows:
        return self.tables.get(name, Rows([]))

    def on(self, name: str, split: str = "test") -> Rows:
        """Return a table's rows for the dev or test set that its study reports."""

        def reported(row: Row) -> bool:
            corpus, _, part = row["testset"].partition("/")
            chosen = self.study.corpora[corpus].evaluation_set(split)
            return part == (split if row["study"] == "reordering" else chosen)

        return Rows(filter(reported, self[name]))

    def above_chance(self, rows: Rows) -> bool:
        """Tell whether a detector's interval for Both lies above the chance level in every seed."""
        testset = next(iter(rows))["testset"]
        chance = self["wrd-scores"].where(system="chance", testset=testset).score("both")
        return min(rows.where(metric="both").numbers("low")) > chance.value


def setting(corpus: str, condition: str) -> str:
    """Name the way in which a probed encoder was trained."""
    return f"nmt {corpus}" if condition == "nmt" else condition
