"""Draw scores with their intervals: as panels of lines, or as horizontal bars."""

import base64
import itertools
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from wordorder.config.systems import CHANCE, NGRAM
from wordorder.report.results import Score, write_sheet
from wordorder.util.files import replacing

_GREY = "#777777"
_HATCH: dict[str, Any] = {"hatch": "////", "edgecolor": "white", "linewidth": 0}
Line = Mapping[str, Score]
Panel = Mapping[str, Line]
Styles = Mapping[str, dict[str, Any]]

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
_MIN_WIDTH, _PANEL_WIDTH, _AXES_HEIGHT = 5.0, 3.3, 1.8
_LEFT, _RIGHT, _ABOVE, _LINE = 0.6, 0.15, 0.2, 0.16
_LEGEND_ROW, _CHARACTERS_PER_INCH = 0.2, 15


class Bar(NamedTuple):
    score: Score
    facts: str
    hatched: bool


@dataclass(frozen=True)
class Bars:
    groups: Mapping[str, Mapping[str, Bar]]
    x: str
    hatching: str
    """What it means."""
    baselines: Mapping[str, float]

    @property
    def panels(self) -> Mapping[str, Panel]:
        groups = self.groups.items()
        return {title: {n: {"": bar.score} for n, bar in own.items()} for title, own in groups}

    def figure(self, styles: Styles) -> Figure:
        sizes = [len(bars) for bars in self.groups.values()]
        figure = Figure((6.3, 0.8 + 0.35 * len(sizes) + 0.24 * sum(sizes)), layout="constrained")
        panels = figure.subplots(len(sizes), sharex=True, squeeze=False, height_ratios=sizes)
        for axes, (title, bars) in zip(panels.flat, self.groups.items(), strict=True):
            for name, ((value, low, high, _), facts, hatched) in bars.items():
                look = {"facecolor": styles[name]["color"], "xerr": [[value - low], [high - value]]}
                hatch = _HATCH if hatched else {}
                bar = axes.barh(f"{name} ({facts})", value, 0.7, **look, **hatch)
                axes.bar_label(bar, fmt="%.1f", padding=3, size=9)
            lines = [
                axes.axvline(value, color=_GREY, linestyle=style, lw=1, label=name)
                for (name, value), style in zip(self.baselines.items(), ["--", ":"], strict=False)
            ]
            axes.set(title=title, xmargin=0.15, ylim=(len(bars) - 0.5, -0.5))
        axes.set_xlabel(self.x)
        keys = [*lines, Patch(facecolor=_GREY, label=self.hatching, **_HATCH)]
        figure.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False)
        return figure


@dataclass(frozen=True)
class Plot:
    panels: Mapping[str, Panel]
    x: str
    y: str
    numeric: bool = False
    """Whether the lines' keys are numbers, or else categories in their order."""
    same_scale: bool = True

    def figure(self, styles: Styles) -> Figure:
        return _figure(self, {name: styles[name] for each in self.panels.values() for name in each})


@dataclass(frozen=True)
class Dots:
    """One panel, with a row for each of the lines' keys."""

    panels: Mapping[str, Panel]
    x: str

    def figure(self, styles: Styles) -> Figure:
        (panel,) = self.panels.values()
        keys = list(next(iter(panel.values())))
        figure = Figure((3.7, 1 + len(keys) * (0.12 + 0.06 * len(panel))), layout="constrained")
        axes = figure.subplots()
        for number, (name, line) in enumerate(panel.items()):
            values, lows, highs, _ = zip(*line.values(), strict=True)
            ys = [row - 0.4 + 0.8 * (number + 0.5) / len(panel) for row in range(len(keys))]
            axes.hlines(ys, lows, highs, styles[name]["color"], lw=1)
            look: dict[str, Any] = styles[name] | {"linestyle": ""}
            axes.plot(values, ys, **look, label=name, markersize=3.5)
        axes.set_yticks(range(len(keys)), keys)
        axes.set(xlabel=self.x, xlim=(-2, 102), ylim=(len(keys) - 0.5, -0.5))
        axes.grid(alpha=0.25)
        figure.legend(axes.lines, panel, loc="outside lower center", ncols=2, frameon=False)
        return figure


def _draw(axes: Axes, panel: Panel, numeric: bool, styles: Styles) -> None:
    categories = list(dict.fromkeys(key for line in panel.values() for key in line))
    top = max((s.high for name in panel if name != NGRAM for s in panel[name].values()), default=0)
    for name, line in panel.items():
        xs = [float(key) if numeric else categories.index(key) for key in line]
        values, lows, highs, _ = zip(*line.values(), strict=True)
        if name == NGRAM and max(values) > 1.5 * top:  # It would squash the other lines together.
            span = "–".join(dict.fromkeys(f"{end(values):.0f}" for end in (min, max)))
            axes.text(0.02, 0.99, f"↑ {name}: {span}", va="top", size=9, transform=axes.transAxes)
            axes.margins(y=0.18)
            continue
        size = 3.5 if len(xs) <= 15 else 0
        axes.plot(xs, values, **styles[name], label=name, linewidth=1.3, markersize=size)
        if lows != highs:
            axes.fill_between(xs, lows, highs, color=styles[name]["color"], alpha=0.12, lw=0)
    if numeric:
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=_STEPS, integer=True, min_n_ticks=1))
    else:
        axes.set_xticks(range(len(categories)), categories, size=9 if len(categories) < 6 else 8)
        axes.set_xlim(-0.4, max(len(categories), 1) - 0.6)
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=_STEPS, min_n_ticks=4))
    axes.grid(axis="y", alpha=0.25)
    if not panel:
        axes.set_axis_off()
        axes.text(0.5, 0.5, "too few sentences", ha="center", transform=axes.transAxes)


def _styles(names: Iterable[str]) -> Styles:
    """Give each system one look, for all the figures."""
    lines = (style for style in itertools.cycle(["-", "-."]) for _ in _COLOURS)
    looks = zip(itertools.cycle(_COLOURS), itertools.cycle(_MARKERS), lines)
    return {
        name: dict(zip(("color", "marker", "linestyle"), look, strict=True))
        for name in dict.fromkeys(names)
        for look in [(_GREY, "", _BASELINES[name]) if name in _BASELINES else next(looks)]
    }


def _figure(plot: Plot, styles: Styles) -> Figure:
    count, columns = len(plot.panels), min(2, len(plot.panels))
    width = max(_MIN_WIDTH, _PANEL_WIDTH * columns)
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


def save_plots(plots: Mapping[str, Plot | Bars | Dots], folder: Path) -> dict[str, str]:
    """Write each plot as SVG, PDF and TSV, and return the SVGs as URLs that hold their data."""
    styles = _styles(name for p in plots.values() for panel in p.panels.values() for name in panel)
    for stem, plot in plots.items():
        with matplotlib.rc_context(_STYLE):
            figure = plot.figure(styles)
            for suffix, metadata in _UNDATED.items():
                with replacing(folder / f"{stem}{suffix}") as temporary:
                    figure.savefig(temporary, metadata=metadata)
        points = (
            {"panel": title, "system": name, "x": " ".join(x.split())} | score._asdict()
            for title, panel in plot.panels.items()
            for name, line in panel.items()
            for x, score in line.items()
        )
        write_sheet(folder / f"{stem}.tsv", ["panel", "system", "x", *Score._fields[:3]], points)
    encoded = {stem: base64.b64encode((folder / f"{stem}.svg").read_bytes()) for stem in plots}
    return {stem: f"data:image/svg+xml;base64,{svg.decode()}" for stem, svg in encoded.items()}
