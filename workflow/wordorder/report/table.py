"""A table for readers, as TSV and as LaTeX. The page's template has the HTML."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from wordorder.report.render import note
from wordorder.report.results import MARKS, Score, is_published, number, write_sheet
from wordorder.util.files import PathLike, write_lines

_HEADING_LENGTH, _ROWS_ON_A_PAGE = 8, 30
_COMMANDS = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "→": r"$\rightarrow$",
    "Δ": r"$\Delta$",
    "±": r"$\pm$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "†": r"$\dagger$",
    "•": r"$\bullet$",
    "−": "$-$",
    "–": r"\textendash{}",
} | {character: f"\\{character}" for character in "&%$#_{}"}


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


def escape(text: str) -> str:
    """Keep text as it is, where LaTeX would see a command or join two hyphens to a dash."""
    return re.sub("-(?=-)", "-{}", "".join(_COMMANDS.get(c, c) for c in text))


def _number(text: str) -> str:
    return escape(re.sub(r"(?<!\S)-(?=\d)", "−", text))


def _cell(entry: Cell) -> list[str]:
    """Return a cell's lines: a name, or a score and its interval."""
    if not entry.low:
        return [escape(entry.text + MARKS.get(entry.remark, ""))]
    value = rf"\textbf{{{_number(entry.text)}}}" if entry.best else _number(entry.text)
    interval = _number(f"{entry.low}, {entry.high}")
    after = MARKS.get(entry.remark, "") + (entry.spread and f"±{entry.spread}")
    return [value + escape(after), rf"\ci{{{interval}}}"]


def _header(column: str) -> list[str]:
    """Break a long heading after its first word, so that the scores decide a column's width."""
    return list(map(escape, column.split(" ", 1) if len(column) > _HEADING_LENGTH else [column]))


def _row(cells: Iterable[list[str]], gap: str = "") -> str:
    lines = itertools.zip_longest(*cells, fillvalue="")
    return rf" \\{gap} ".join(map(" & ".join, lines)) + r" \\"


def _pages(table: Table) -> list[list[str]]:
    """Set the groups, in runs that are short enough for a page."""
    pages: list[list[str]] = [[]]
    columns = table.columns
    for heading, rows in table.groups.items():
        if pages[-1] and len(pages[-1]) + len(rows) > _ROWS_ON_A_PAGE:
            pages.append([])
        span = rf"\multicolumn{{{len(columns)}}}{{@{{}}l}}"
        title = rf"\midrule{span}{{\itshape {escape(heading)}}} \\"
        cells = ([_cell(row.get(column, Cell())) for column in columns] for row in rows)
        pages[-1] += [title, *(_row(each, "[-2.5pt]") for each in cells)]
    return pages


def latex_lines(table: Table) -> Iterator[str]:
    yield r"% Needs \usepackage{adjustbox,booktabs}. Put it in a table, or let it run over pages."
    # Inside a box, such as \resizebox makes, the parts would stand side by side.
    yield r"\ifvmode\bgroup\else\vbox\bgroup\fi"
    yield r"\parindent=0pt \tabcolsep=3pt \fontsize{8}{9.5}\selectfont"
    yield r"\def\ci#1{{\fontsize{6}{7}\selectfont#1}}"
    for page in _pages(table):
        yield r"\begin{adjustbox}{max width=\linewidth}"
        yield rf"\begin{{tabular}}{{@{{}}l{'r' * (len(table.columns) - 1)}@{{}}}}\toprule"
        yield from [_row(map(_header, table.columns)), *page]
        yield r"\bottomrule\end{tabular}\end{adjustbox}\par\vskip3pt"
    yield rf"\raggedright {escape(table.footnote)}\par\egroup%"


def save_tables(tables: Mapping[str, Table], folder: Path) -> None:
    for name, table in tables.items():
        write_tsv(folder / f"{name}.tsv", table)
        write_lines(folder / f"{name}.tex", latex_lines(table))
