"""A table for readers, and its forms as TSV and LaTeX. The page's template has the HTML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wordorder.report.results import Score
from wordorder.util.files import PathLike, write_lines, write_table


@dataclass(frozen=True)
class Cell:
    text: str = ""
    low: str = ""
    high: str = ""
    spread: str = ""
    best: bool = False


def number(value: float, metric: str, sign: str = "") -> str:
    if metric in ("insertions", "deletions", "substitutions", "shifts"):
        return f"{value:{sign}.0f}"
    return f"{value:{sign}.{3 if metric == 'ribes' else 1}f}"


def cell(score: Score, metric: str, best: bool = False, sign: str = "") -> Cell:
    value, low, high = (number(part, metric, sign) for part in score[:3])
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
    def columns(self) -> list[str]:
        """Ours in the order of the fullest row, then the paper's."""
        rows = sorted((row for rows in self.groups.values() for row in rows), key=len, reverse=True)
        names = dict.fromkeys(name for row in rows for name in row)
        return sorted(names, key=lambda name: name.startswith("paper"))


def write_tsv(path: PathLike, table: Table) -> None:
    """Give the ends of an interval, and the spread over seeds, columns of their own."""
    suffixes = {"text": "", "low": " low", "high": " high", "spread": " sd"}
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
    write_table(path, [name for name in names if any(name in row for row in rows)], rows)


_COMMANDS = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "→": r"$\rightarrow$",
    "Δ": r"$\Delta$",
    "–": "--",
} | {character: f"\\{character}" for character in "&%$#_{}"}


def escape_latex(text: str) -> str:
    return re.sub(".", lambda match: _COMMANDS.get(match[0], match[0]), text)


def _latex(entry: Cell) -> str:
    text = escape_latex(entry.text)
    text = rf"\textbf{{{text}}}" if entry.best else text
    text += rf"$\pm${entry.spread}" if entry.spread else ""
    return text + (rf" {{\scriptsize [{entry.low}, {entry.high}]}}" if entry.low else "")


def write_latex(path: PathLike, table: Table) -> None:
    columns = table.columns

    def lines() -> Iterator[str]:
        yield r"% Needs \usepackage{booktabs}."
        yield rf"\begin{{tabular}}{{l{'r' * (len(columns) - 1)}}}"
        yield r"\toprule"
        yield " & ".join(map(escape_latex, columns)) + r" \\"
        for heading, rows in table.groups.items():
            yield r"\midrule"
            yield rf"\multicolumn{{{len(columns)}}}{{l}}{{\emph{{{escape_latex(heading)}}}}} \\"
            for row in rows:
                yield " & ".join(_latex(row.get(name, Cell())) for name in columns) + r" \\"
        yield r"\bottomrule"
        yield r"\end{tabular}"

    write_lines(path, lines())
