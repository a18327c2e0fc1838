"""Draw panels of lines with their intervals."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from wordorder.report.results import Score
from wordorder.util.files import PathLike, replacing

Line = Mapping[str, Score]
Panel = Mapping[str, Line]

# Okabe and Ito's colours, which readers with any colour vision can tell apart.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000"]
_MARKERS = "os^DvP*X"
_BASELINES = ("chance", "il")
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9,
    "pdf.fonttype": 42,
    "svg.hashsalt": "wordorder",
    "text.parse_math": False,
}
_UNDATED = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


@dataclass(frozen=True)
class Plot:
    panels: Mapping[str, Panel]
    x: str
    y: str
    numeric: bool = False
    """Whether the lines' keys are numbers, or else categories in their order."""
    same_scale: bool = True


def _draw(axes: Axes, panel: Panel, numeric: bool, styles: Mapping[str, dict[str, Any]]) -> None:
    categories = list(dict.fromkeys(key for line in panel.values() for key in line))
    for name, line in panel.items():
        xs = [float(key) if numeric else categories.index(key) for key in line]
        values, lows, highs, _ = zip(*line.values(), strict=True)
        size = 3.5 if len(xs) <= 15 else 0
        axes.plot(xs, values, **styles[name], label=name, linewidth=1.3, markersize=size)
        axes.fill_between(xs, lows, highs, color=styles[name]["color"], alpha=0.12, lw=0)
    if numeric:
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    else:
        axes.set_xticks(range(len(categories)), categories, fontsize=8)
        axes.margins(x=0.08)
    axes.grid(axis="y", alpha=0.25)


def _styles(plot: Plot) -> dict[str, dict[str, Any]]:
    names = dict.fromkeys(name for panel in plot.panels.values() for name in panel)
    looks = zip(itertools.cycle(_COLOURS), itertools.cycle(_MARKERS))
    return {
        name: {"color": "#777777", "marker": "", "linestyle": "--"}
        if name in _BASELINES
        else dict(zip(("color", "marker"), next(looks), strict=True))
        for name in names
    }


def _add_legend(figure: Figure) -> None:
    lines = {str(line.get_label()): line for axes in figure.axes for line in axes.lines}
    characters = int(figure.get_figwidth() * 12)
    across = max(1, characters // (max(map(len, lines)) + 6))
    figure.legend(lines.values(), lines, loc="outside lower center", ncols=across, frameon=False)


def save_plot(plot: Plot, paths: Sequence[PathLike]) -> None:
    """Write the plot in the format of each path's suffix; the same plot gives the same bytes."""
    count, styles = len(plot.panels), _styles(plot)
    columns = 2 if count == 4 else min(3, count)
    rows = -(-count // columns)
    with matplotlib.rc_context(_STYLE):
        figure = Figure((max(5.0, 3.3 * columns), 2.5 * rows + 0.7), layout="constrained")
        for place, (title, panel) in enumerate(plot.panels.items()):
            shared = figure.axes[0] if place and plot.same_scale else None
            axes = figure.add_subplot(rows, columns, place + 1, sharey=shared)
            _draw(axes, panel, plot.numeric, styles)
            axes.set(title=title, xlabel=plot.x, ylabel="" if place % columns else plot.y)
        _add_legend(figure)
        for path in paths:
            with replacing(path) as temporary:
                figure.savefig(temporary, metadata=_UNDATED[Path(path).suffix])
