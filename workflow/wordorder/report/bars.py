"""Draw scores as horizontal bars, with facts about each beside it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from wordorder.report.results import Score

_COLOUR, _GREY = "#56b4e9", "#777777"
_HATCH: dict[str, Any] = {"hatch": "////", "edgecolor": "white", "linewidth": 0}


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

    def figure(self) -> Figure:
        sizes = [len(bars) for bars in self.groups.values()]
        figure = Figure((6.3, 0.8 + 0.35 * len(sizes) + 0.24 * sum(sizes)), layout="constrained")
        panels = figure.subplots(len(sizes), sharex=True, squeeze=False, height_ratios=sizes)
        for axes, (title, bars) in zip(panels.flat, self.groups.items(), strict=True):
            for name, ((value, low, high, _), facts, hatched) in bars.items():
                look = {"facecolor": _COLOUR, "xerr": [[value - low], [high - value]]}
                bar = axes.barh(
                    f"{name} ({facts})", value, 0.7, **look, **_HATCH if hatched else {}
                )
                axes.bar_label(bar, fmt="%.1f", padding=3, size=9)
            lines = [
                axes.axvline(value, color=_GREY, linestyle=style, lw=1, label=name)
                for (name, value), style in zip(self.baselines.items(), ["--", ":"], strict=False)
            ]
            axes.set(title=title, xmargin=0.15, ylim=(len(bars) - 0.5, -0.5))
        axes.set_xlabel(self.x)
        keys = [*lines, Patch(facecolor=_COLOUR, label=self.hatching, **_HATCH)]
        figure.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False)
        return figure
