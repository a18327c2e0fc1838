"""A table for readers, and its form as TSV. The page's template has the HTML."""

from dataclasses import dataclass, field

from wordorder.report.render import note
from wordorder.report.results import Score
from wordorder.report.spreadsheet import write_sheet
from wordorder.report.terms import is_published, number
from wordorder.util.files import PathLike


@dataclass(frozen=True)
class Cell:
    text: str = ""
    low: str = ""
    high: str = ""
    spread: str = ""
    best: bool = False
    remark: str = ""
    """One of `terms.MARKS`."""


def cell(score: Score, metric: str, best: bool = False, signed: bool = False) -> Cell:
    value, low, high = (number(part, metric, signed) for part in score[:3])
    spread = "" if score.spread is None else number(score.spread, metric)
    return Cell(value, low, high, spread, best)


@dataclass
class Table:
    """Rows come in groups, each under a heading. A row maps column names to cells."""

    groups: dict[str, list[dict[str, Cell]]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(self, heading: str, row: dict[str, Cell]) -> None:
        self.groups.setdefault(heading, []).append(row)

    @property
    def rows(self) -> list[dict[str, Cell]]:
        return [row for rows in self.groups.values() for row in rows]

    @property
    def columns(self) -> list[str]:
        """Ours, each after those that precede it in some row, and then the paper's."""
        names: list[str] = []
        for row in self.rows:
            place = 0
            for name in row:
                if name not in names:
                    names.insert(place, name)
                place = names.index(name) + 1
        return sorted(names, key=is_published)

    @property
    def footnote(self) -> str:
        """The notes, and the meaning of each mark that the cells have."""
        cells = [entry for row in self.rows for entry in row.values()]
        return " ".join(filter(None, [*self.notes, note("conventions", cells)]))


def write_tsv(path: PathLike, table: Table) -> None:
    """Give a remark, the ends of an interval, and the spread over seeds columns of their own."""
    suffixes = {"text": "", "remark": " note", "low": " low", "high": " high", "spread": " sd"}
    rows = [
        {"group": heading}
        | {
            name + suffix: getattr(entry, part)
            for name, entry in row.items()
            for part, suffix in suffixes.items()
            if getattr(entry, part)
        }
        for heading, group in table.groups.items()
        for row in group
    ]
    names = (name + suffix for name in ["group", *table.columns] for suffix in suffixes.values())
    write_sheet(path, [name for name in names if any(name in row for row in rows)], rows)
