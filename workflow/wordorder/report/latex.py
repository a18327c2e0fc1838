"""Typeset a table, with its footnotes, so that it fits the text width of an ACL paper.

The type has a fixed size, whatever the document's, so that its width can be reckoned here.
Columns that would not fit go into a further part below, and so do rows beyond a page's height.
"""

import itertools
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from wordorder.report.table import MARKS, Cell, Table, is_published
from wordorder.util.files import PathLike, write_lines

TEXT_WIDTH = 455
_LEAST_WIDTH = 300
_GAP = 4
_SIZE, _SMALL = 8, 6
_NAME_LENGTH, _HEADING_LENGTH, _LINES_ON_A_PAGE = 34, 8, 60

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
    """Break a long heading after its first word, so that the scores decide a column's width."""
    lines = column.split(" ", 1) if len(column) > _HEADING_LENGTH else [column]
    return [(escape(line), _length(line, _SIZE)) for line in lines]


def _width(table: Table, column: str) -> float:
    cells = [_header(column), *(_lines(row[column]) for row in table.rows if column in row)]
    return max(width for lines in cells for _, width in lines)


def _total(widths: Mapping[str, float], columns: Sequence[str]) -> float:
    return sum(widths[column] + _GAP for column in columns) - _GAP


def _parts(widths: Mapping[str, float]) -> list[list[str]]:
    """Fill each part with the columns that fit. The gains stay together, as do the paper's."""
    first, *others = widths
    parts = [[first]]
    for _, kind in itertools.groupby(others, lambda c: (c.startswith("Δ"), is_published(c))):
        run = list(kind)
        for columns in [run] if _total(widths, [first, *run]) <= TEXT_WIDTH else zip(run):
            if _total(widths, [*parts[-1], *columns]) > TEXT_WIDTH:
                parts.append([first])
            parts[-1] += columns
    return parts


def _row(cells: Sequence[Sequence[str]]) -> Iterator[str]:
    """Set each line of the cells as a line of the table, and draw an interval near its score."""
    height = max(map(len, cells))
    for number in range(height):
        texts = [lines[number] if number < len(lines) else "" for lines in cells]
        yield " & ".join(texts) + (r" \\[-2.5pt]" if number < height - 1 else r" \\")


def _pages(table: Table, columns: Sequence[str]) -> list[list[str]]:
    """Set the groups that have these columns, in runs that are short enough for a page."""
    pages: list[list[str]] = [[]]
    for heading, rows in table.groups.items():
        lines = [
            line
            for row in rows
            if row.keys() & columns[1:]
            for line in _row([[text for text, _ in _lines(row.get(c, Cell()))] for c in columns])
        ]
        if pages[-1] and len(pages[-1]) + len(lines) > _LINES_ON_A_PAGE:
            pages.append([])
        if lines:
            title = rf"\multicolumn{{{len(columns)}}}{{@{{}}l}}{{\group{{{escape(heading)}}}}} \\"
            pages[-1] += [r"\midrule", title, *lines]
    return pages


def _tabulars(table: Table, columns: Sequence[str]) -> Iterator[str]:
    headers = [[text for text, _ in _header(column)] for column in columns]
    alignment = r"@{\extracolsep{\fill}}l" + "r" * (len(columns) - 1) + "@{}"
    for page in _pages(table, columns):
        yield rf"\begin{{tabular*}}{{\linewidth}}{{{alignment}}}"
        yield r"\toprule"
        if any(len(lines) > 1 for lines in headers):
            yield " & ".join(lines[0] if len(lines) > 1 else "" for lines in headers) + r" \\"
        yield " & ".join(lines[-1] for lines in headers) + r" \\"
        yield from page
        yield r"\bottomrule"
        yield r"\end{tabular*}\par\vskip3pt"


def write_latex(path: PathLike, table: Table) -> None:
    widths = {column: _width(table, column) for column in table.columns}
    parts = _parts(widths)
    roomy = max(_total(widths, part) + _GAP * len(part) for part in parts)
    width = f"{min(max(roomy, _LEAST_WIDTH), TEXT_WIDTH):.0f}pt"
    lines = [
        r"% Needs \usepackage{booktabs}. Put it in a table environment, or let it run over pages.",
        # Inside a box, such as \resizebox makes, the parts would stand side by side.
        rf"\ifvmode\bgroup\else\vbox\bgroup\hsize={width}\fi",
        rf"\linewidth={width} \parindent=0pt \tabcolsep={_GAP / 2:g}pt",
        rf"\fontsize{{{_SIZE}}}{{9.5}}\selectfont",
        rf"\def\ci#1{{{{\fontsize{{{_SMALL}}}{{7}}\selectfont#1}}}}",
        r"\def\group#1{\rlap{\parbox[t]{\linewidth}{\raggedright\itshape#1\strut}}}",
        *(line for part in parts for line in _tabulars(table, part)),
        r"\parbox[t]{\linewidth}{\raggedright",
        *map(escape, table.footnotes),
        r"}\par\egroup%",
    ]
    write_lines(path, lines)
