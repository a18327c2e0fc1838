"""Write an analysis: its scores, each sentence's, its tables and its page."""

import base64
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from wordorder.analysis import showcase
from wordorder.analysis.linked import CACHE, OUTPUTS, Linked
from wordorder.analysis.measure import SORTED_BY, Measured, measure
from wordorder.metrics.labels import ESTIMATE, LABEL, REMARKS, SCORES, TESTS, Label
from wordorder.metrics.summary import Row
from wordorder.report.analysis import analysis_table, as_rows, short_names
from wordorder.report.latex import write_latex
from wordorder.report.plot import Panel, Plot, save_plot
from wordorder.report.render import render
from wordorder.report.results import SMALLEST_BIN, Rows
from wordorder.report.spreadsheet import write_sheet
from wordorder.report.table import write_tsv
from wordorder.util.files import PathLike, uninterrupted, write_lines

_MOST_LINES_IN_A_PLOT = 12


def _panel(rows: Rows, x: str, metric: str | None = None) -> Panel:
    """Without a `metric`, each point of `x` is one."""
    lines = list(rows.each("system").items())[:_MOST_LINES_IN_A_PLOT]
    return {s: {k: p.score(metric or k) for k, p in own.each(x).items()} for s, own in lines}


def _image(plot: Plot) -> str:
    with tempfile.TemporaryDirectory() as folder:
        save_plot(plot, [path := Path(folder, "plot.svg")])
        return base64.b64encode(path.read_bytes()).decode()


def write_analysis(
    measured: Measured,
    scores: Sequence[Row],
    tests: Sequence[Row],
    labels: Mapping[str, Label],
    folder: PathLike,
) -> None:
    """`labels` has the first columns of each translation's rows."""
    linked, tables = measured.linked, Path(folder, "tables")
    lengths, jumps = list(measured.lengths()), list(measured.jumps())
    for path, columns, rows in [
        (Path(folder, "scores.tsv"), SCORES, scores),
        (tables / "analysis-tests.tsv", TESTS, tests),
        (tables / "analysis-lengths.tsv", [*LABEL, "length", *ESTIMATE], lengths),
        (tables / "analysis-jumps.tsv", SCORES, jumps),
    ]:
        write_sheet(path, columns, ({**row, **labels[row["system"]]} for row in rows))
    first = linked.translations[0].name
    remarks = ({**labels[first], "system": "", "remark": text} for text in linked.remarks)
    write_sheet(tables / "analysis-remarks.tsv", REMARKS, remarks)
    write_sheet(
        Path(folder, "sentences.tsv"), [*next(measured.sentence_rows())], measured.sentence_rows()
    )

    names = short_names(measured.statistics)
    shown, tested, binned, jumped = (as_rows(r, names) for r in (scores, tests, lengths, jumps))
    table = analysis_table({"→".join(linked.languages): (shown, tested)}, linked.remarks)
    write_tsv(tables / "analysis.tsv", table)
    write_latex(tables / "analysis.tex", table)
    large = Rows(row for row in binned if int(row["n"]) >= SMALLEST_BIN)
    by_length = {metric: _panel(large, "length", metric) for metric in SORTED_BY}
    by_jump = {"": _panel(jumped, "metric")}
    page = render(
        "analysis.html",
        title="How these translations order their words",
        linked=linked,
        names=list(names.values()),
        scores=shown,
        tests=tested,
        content=table,
        lengths=_image(Plot(by_length, "tokens in the source", "%", same_scale=False)),
        jumps=_image(Plot(by_jump, "jump in the source", "% of jumps")),
        sentences=showcase.sentences(measured),
        sorted_by=SORTED_BY,
    )
    write_lines(Path(folder, "report.html"), [page])


def replace_analysis(
    measured: Measured,
    scores: Sequence[Row],
    tests: Sequence[Row],
    labels: Mapping[str, Label],
    folder: Path,
) -> None:
    """Write a command's folder, so that it holds wholly the old analysis or wholly the new."""
    with tempfile.TemporaryDirectory(prefix=".part", dir=folder) as scratch:
        new = Path(scratch, "new")
        measured.linked.save(new / "links")
        write_analysis(measured, scores, tests, labels, new)
        with uninterrupted():
            (folder / CACHE).rename(new / CACHE)
            for name in OUTPUTS:
                if (folder / name).exists():
                    (folder / name).rename(Path(scratch, name))
                (new / name).rename(folder / name)


def analyse_folder(links: Path, labels: Mapping[str, Label], resamples: int, page: Path) -> None:
    measured = measure(Linked.load(links), resamples)
    write_analysis(measured, list(measured.scores()), list(measured.tests()), labels, page.parent)
