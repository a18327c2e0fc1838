"""Draw panels of lines with their intervals."""

import itertools
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from wordorder.config.systems import CHANCE, NGRAM
from wordorder.report.bars import Bars
from wordorder.report.results import Score
from wordorder.util.files import PathLike, replacing

Line = Mapping[str, Score]
Panel = Mapping[str, Line]

# Okabe and Ito's colours, which readers with any colour vision can tell apart. Their yellow is too
# faint for a line, so a dark red is the eighth.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000", "#882255"]
_MARKERS = "os^DvP*Xp"
_BASELINES = {"il": "--", CHANCE: "--", NGRAM: ":"}
_STEPS = [1, 2, 5, 10]
_STYLE: dict[Any, Any] = {
    # Both come with matplotlib. The first matches a paper's Times, and is far quicker to embed.
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 10,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titley": 1.0,
    "pdf.fonttype": 42,
    "svg.hashsalt": "wordorder",
    "text.parse_math": False,
}
_UNDATED = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}

# In inches. The layout is fixed, since matplotlib's engines cost more than the drawing itself.
_LEAST_WIDTH, _PANEL_WIDTH, _AXES_HEIGHT = 5.0, 3.3, 1.8
_LEFT, _RIGHT, _ABOVE, _LINE = 0.6, 0.15, 0.2, 0.16
_LEGEND_ROW, _CHARACTERS_PER_INCH = 0.2, 15


@dataclass(frozen=True)
class Plot:
    panels: Mapping[str, Panel]
    x: str
    y: str
    numeric: bool = False
    """Whether the lines' keys are numbers, or else categories in their order."""
    same_scale: bool = True

    def figure(self) -> Figure:
        return _figure(self)


def _draw(axes: Axes, panel: Panel, numeric: bool, styles: Mapping[str, dict[str, Any]]) -> None:
    categories = list(dict.fromkeys(key for line in panel.values() for key in line))
    for name, line in panel.items():
        xs = [float(key) if numeric else categories.index(key) for key in line]
        values, lows, highs, _ = zip(*line.values(), strict=True)
        size = 3.5 if len(xs) <= 15 else 0
        axes.plot(xs, values, **styles[name], label=name, linewidth=1.3, markersize=size)
        if lows != highs:
            axes.fill_between(xs, lows, highs, color=styles[name]["color"], alpha=0.12, lw=0)
    if numeric:
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=_STEPS, integer=True, min_n_ticks=1))
    else:
        axes.set_xticks(range(len(categories)), categories, size=9 if len(categories) < 6 else 7.5)
        axes.set_xlim(-0.4, max(len(categories), 1) - 0.6)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=_STEPS))
    axes.grid(axis="y", alpha=0.25)
    if not panel:
        axes.set_axis_off()
        axes.text(0.5, 0.5, "too few sentences", ha="center", transform=axes.transAxes)


def _styles(plot: Plot) -> dict[str, dict[str, Any]]:
    names = dict.fromkeys(name for panel in plot.panels.values() for name in panel)
    looks = zip(itertools.cycle(_COLOURS), itertools.cycle(_MARKERS))
    return {
        name: {"color": "#777777", "marker": "", "linestyle": _BASELINES[name]}
        if name in _BASELINES
        else dict(zip(("color", "marker"), next(looks), strict=True))
        for name in names
    }


def _figure(plot: Plot) -> Figure:
    count, styles = len(plot.panels), _styles(plot)
    columns = 2 if count == 4 else min(3, count)
    width = max(_LEAST_WIDTH, _PANEL_WIDTH * columns)
    axes_width = width / columns - _LEFT - _RIGHT
    titles = [textwrap.fill(text, int(axes_width * 15)) for text in plot.panels]
    ticks = [key for panel in plot.panels.values() for line in panel.values() for key in line]
    above = _ABOVE + _LINE * max(title.count("\n") + 1 for title in titles)
    below = _LINE * (3.2 if any("\n" in tick for tick in ticks) else 1.7)
    pitch = above + _AXES_HEIGHT + below + _LINE
    across = max(1, int(width * _CHARACTERS_PER_INCH) // (max(map(len, styles), default=0) + 7))
    legend_rows = max(1, -(-len(styles) // across))
    across, legend = -(-len(styles) // legend_rows), 0.2 + _LEGEND_ROW * legend_rows
    height = pitch * -(-count // columns) + legend

    figure = Figure((width, height))
    for place, (title, panel) in enumerate(zip(titles, plot.panels.values(), strict=True)):
        row, column = divmod(place, columns)
        left, top = column * width / columns + _LEFT, height - row * pitch - above
        box = left / width, (top - _AXES_HEIGHT) / height, axes_width / width, _AXES_HEIGHT / height
        axes = figure.add_axes(box, sharey=figure.axes[0] if place and plot.same_scale else None)
        _draw(axes, panel, plot.numeric, styles)
        axes.set(title=title, xlabel=plot.x, ylabel="" if column else plot.y)
        axes.xaxis.set_label_coords(0.5, -below / _AXES_HEIGHT)
        axes.yaxis.set_label_coords(-0.4 / axes_width, 0.5)
    if lines := {str(line.get_label()): line for axes in figure.axes for line in axes.lines}:
        figure.legend(lines.values(), lines, loc="lower center", ncols=across, frameon=False)
    return figure


def save_plot(plot: Plot | Bars, paths: Sequence[PathLike]) -> None:
    """Write the plot in the format of each path's suffix; the same plot gives the same bytes."""
    with matplotlib.rc_context(_STYLE):
        figure = plot.figure()
        for path in paths:
            with replacing(path) as temporary:
                figure.savefig(temporary, metadata=_UNDATED[Path(path).suffix])
