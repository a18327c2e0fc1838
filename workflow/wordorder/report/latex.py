"""Typeset a table, with its footnotes, as one box that fits the text width of an ACL paper.

The type has a fixed size, whatever the document's, so that its width can be reckoned here.
Columns that would not fit go into a further part below.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence

from wordorder.report.table import MARKS, Cell, Table
from wordorder.util.files import PathLike, write_lines

TEXT_WIDTH = 455
_LEAST_WIDTH = 300
_GAP = 6
_SIZE, _SMALL = 8, 6
_NAME_LENGTH = 34

# Characters' widths in Computer Modern at 8 pt, which is wider than Times, in ems and rounded up.
_EMS = {".,:;'!il": 0.3, " fjrt-()": 0.42, "0123456789aceghknopqsuvxyz": 0.55, "bd": 0.6, "mw": 0.9}
_OTHER_EM, _WIDEST, _WIDEST_EM = 0.85, "MW→…", 1.1
_BOLD, _SMALL_STRETCH = 1.16, 1.16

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
    "†": r"$\dagger$",
    "−": "$-$",
    "–": r"\textendash{}",
} | {character: f"\\{character}" for character in "&%$#_{}"}


def escape(text: str) -> str:
    """Keep text as it is, where LaTeX would see a command or join two hyphens to a dash."""
    return re.sub("-(?=-)", "-{}", "".join(_COMMANDS.get(c, c) for c in text))


def _length(text: str, size: float) -> float:
    def em(character: str) -> float:
        fitting = (width for group, width in _EMS.items() if character in group)
        return next(fitting, _WIDEST_EM if character in _WIDEST else _OTHER_EM)

    return size * sum(map(em, text))


def _minus(text: str) -> str:
    return re.sub(r"(?<!\S)-(?=\d)", "−", text)


def _lines(entry: Cell) -> list[tuple[str, float]]:
    """Return a cell's lines, each as LaTeX and with its width. Only a long name is wrapped."""
    if not entry.low:
        mark = MARKS[entry.remark][0] if entry.remark else ""
        lines = textwrap.wrap(entry.text + mark, _NAME_LENGTH)
        return [(escape(line), _length(line, _SIZE)) for line in lines]
    value, spread = _minus(entry.text), entry.spread and f"±{entry.spread}"
    interval = _minus(f"{entry.low}, {entry.high}")
    upper = rf"\textbf{{{escape(value)}}}" if entry.best else escape(value)
    width = _length(value, _SIZE) * (_BOLD if entry.best else 1) + _length(spread, _SIZE)
    return [
        (upper + escape(spread), width),
        (rf"\ci{{{escape(interval)}}}", _length(interval, _SMALL) * _SMALL_STRETCH),
    ]


def _header(column: str) -> list[tuple[str, float]]:
    """Break a heading after its first word, so that the scores decide a column's width."""
    return [(escape(line), _length(line, _SIZE)) for line in column.split(" ", 1)]


def _width(table: Table, column: str) -> float:
    cells = [_header(column), *(_lines(row[column]) for row in table.rows if column in row)]
    return max(width for lines in cells for _, width in lines)


def _parts(widths: Sequence[float]) -> list[list[int]]:
    """Share the columns evenly among as few parts as will fit. Each part repeats the first."""
    others = range(1, len(widths))
    for count in others:
        size = -(-len(others) // count)
        parts = [[0, *others[start : start + size]] for start in range(0, len(others), size)]
        if all(_total([widths[i] for i in part]) <= TEXT_WIDTH for part in parts):
            break
    return parts


def _total(widths: Sequence[float]) -> float:
    return sum(widths) + _GAP * (len(widths) - 1)


def _row(cells: Sequence[Sequence[str]]) -> Iterator[str]:
    """Set each line of the cells as a line of the table, and draw an interval near its score."""
    height = max(map(len, cells))
    for number in range(height):
        texts = [lines[number] if number < len(lines) else "" for lines in cells]
        yield " & ".join(texts) + (r" \\[-2.5pt]" if number < height - 1 else r" \\")


def _tabular(table: Table, columns: Sequence[str]) -> Iterator[str]:
    count = len(columns)
    yield r"\begin{tabular*}{\linewidth}{@{\extracolsep{\fill}}l" + "r" * (count - 1) + "@{}}"
    yield r"\toprule"
    headers = [[text for text, _ in _header(column)] for column in columns]
    if any(len(lines) > 1 for lines in headers):
        yield " & ".join(lines[0] if len(lines) > 1 else "" for lines in headers) + r" \\"
    yield " & ".join(lines[-1] for lines in headers) + r" \\"
    for heading, rows in table.groups.items():
        if rows := [row for row in rows if row.keys() & columns[1:]]:
            yield r"\midrule"
            yield rf"\multicolumn{{{count}}}{{@{{}}l}}{{\group{{{escape(heading)}}}}} \\"
        for row in rows:
            yield from _row([[text for text, _ in _lines(row.get(c, Cell()))] for c in columns])
    yield r"\bottomrule"
    yield r"\end{tabular*}\par\smallskip"


def write_latex(path: PathLike, table: Table) -> None:
    columns = table.columns
    widths = [_width(table, column) for column in columns]
    parts = _parts(widths)
    needed = max(_total([widths[i] for i in part]) + 2 * len(part) for part in parts)
    lines = [
        r"% Needs \usepackage{booktabs}.",
        rf"\noindent\begin{{minipage}}{{{min(max(needed, _LEAST_WIDTH), TEXT_WIDTH):.0f}pt}}",
        rf"\fontsize{{{_SIZE}}}{{9.5}}\selectfont\raggedright",
        rf"\setlength{{\tabcolsep}}{{{_GAP / 2:g}pt}}",
        rf"\def\ci#1{{{{\fontsize{{{_SMALL}}}{{7}}\selectfont#1}}}}",
        r"\def\group#1{\rlap{\parbox[t]{\linewidth}{\raggedright\itshape#1\strut}}}",
        *(line for part in parts for line in _tabular(table, [columns[i] for i in part])),
        *map(escape, table.footnotes),
        r"\end{minipage}%",
    ]
    write_lines(path, lines)
