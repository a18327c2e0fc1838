"""Write an analysis: its scores, each sentence's, its tables and its page."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from wordorder.analysis import showcase
from wordorder.analysis.linked import CACHE, OUTPUTS, Linked
from wordorder.analysis.measure import SORTED_BY, Measured, measure
from wordorder.metrics.labels import ESTIMATE, LABEL, REMARKS, SCORES, SWAP, TESTS, Label
from wordorder.report.analysis import analysis_table, as_rows, short_names, swaps_table
from wordorder.report.plot import Dots, Panel, Plot, save_plots
from wordorder.report.render import render
from wordorder.report.results import MIN_BIN_SIZE, Rows, write_sheet
from wordorder.report.table import save_tables
from wordorder.util.files import PathLike, uninterrupted, write_lines

_MAX_PLOT_LINES = 12


def _panel(rows: Rows, x: str, metric: str | None = None) -> Panel:
    """Plot `metric` over the column `x`. Without a `metric`, that column names the metrics."""
    lines = list(rows.each("system").items())[:_MAX_PLOT_LINES]
    return {s: {k: p.score(metric or k) for k, p in own.each(x).items()} for s, own in lines}


def write_analysis(measured: Measured, labels: Mapping[str, Label], folder: PathLike) -> None:
    """`labels` has the first columns of each translation's rows."""
    linked, tables = measured.linked, Path(folder, "tables")
    scores, tests = measured.scores, measured.tests
    lengths, jumps = measured.lengths(), measured.jumps()
    for path, columns, rows in [
        (Path(folder, "scores.tsv"), SCORES, scores),
        (tables / "analysis-tests.tsv", TESTS, tests),
        (tables / "analysis-lengths.tsv", [*LABEL, "length", *ESTIMATE], lengths),
        (tables / "analysis-jumps.tsv", SCORES, jumps),
    ]:
        write_sheet(path, columns, ({**row, **labels[row["system"]]} for row in rows))
    first = linked.translations[0].name
    remarks = ({**labels[first], "system": "", "remark": text} for text in measured.remarks)
    write_sheet(tables / "analysis-remarks.tsv", REMARKS, remarks)
    sentences = measured.sentence_rows
    write_sheet(Path(folder, "sentences.tsv"), list(next(sentences())), sentences())

    names = short_names(measured.statistics)
    shown, tested, binned, jumped = (as_rows(r, names) for r in (scores, tests, lengths, jumps))
    groups = {"→".join(linked.languages): (shown, tested)}
    readable = {"analysis": analysis_table(groups, measured.remarks)}
    large = Rows(row for row in binned if int(row["n"]) >= MIN_BIN_SIZE)
    by_length = {metric: _panel(large, "length", metric) for metric in SORTED_BY}
    plots: dict[str, Plot | Dots] = {
        "lengths": Plot(by_length, "tokens in the source", "%", same_scale=False),
        "jumps": Plot({"": _panel(jumped, "metric")}, "jump in the source", "% of jumps"),
    }
    if measured.relations:
        readable["constructions"] = swaps_table(groups)
        own = (row for row in shown if row["metric"] in measured.relations)
        named = Rows({**row, "metric": row["metric"].removeprefix(SWAP)} for row in own)
        plots["constructions"] = Dots({"": _panel(named, "metric")}, "pairs that change order, %")
    save_tables(readable, tables)
    page = render(
        "analysis.html",
        title="How these translations order their words",
        measured=measured,
        names=list(names.values()),
        scores=shown,
        tests=tested,
        tables=readable,
        images=save_plots(plots, Path(folder, "figures")),
        sentences=showcase.sentences(measured),
        sorted_by=SORTED_BY,
    )
    write_lines(Path(folder, "report.html"), [page])


def replace_analysis(measured: Measured, labels: Mapping[str, Label], folder: Path) -> None:
    """Write a command's folder, so that it holds wholly the old analysis or wholly the new."""
    with tempfile.TemporaryDirectory(prefix=".part", dir=folder) as scratch:
        new = Path(scratch, "new")
        measured.linked.save(new / "links")
        write_analysis(measured, labels, new)
        with uninterrupted():
            (folder / CACHE).rename(new / CACHE)
            for name in OUTPUTS:
                if (folder / name).exists():
                    (folder / name).rename(Path(scratch, name))
                (new / name).rename(folder / name)


def analyse_folder(links: Path, labels: Mapping[str, Label], resamples: int, page: Path) -> None:
    write_analysis(measure(Linked.load(links), resamples), labels, page.parent)
