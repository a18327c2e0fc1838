"""Draw scores as horizontal bars, with facts about each beside it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from wordorder.report.results import Score

_COLOUR, _GREY = "#56b4e9", "#777777"
_HATCH: dict[str, Any] = {"hatch": "////", "edgecolor": "white", "linewidth": 0}
# In inches.
_WIDTH, _ROW, _COLUMN, _CHARACTER, _BELOW = 6.3, 0.24, 0.8, 0.075, 0.85


class Bar(NamedTuple):
    score: Score
    facts: Mapping[str, str]
    """Each under its column's heading."""
    hatched: bool


@dataclass(frozen=True)
class Bars:
    groups: Mapping[str, Mapping[str, Bar]]
    x: str
    hatching: str
    """What it means."""
    chance: float

    def figure(self) -> Figure:
        rows: list[tuple[str, Bar | None]] = []
        for title, bars in self.groups.items():
            rows += [(title, None), *bars.items()]
        drawn = [(y, name, bar) for y, (name, bar) in enumerate(rows) if bar]
        columns = list(drawn[0][2].facts)
        left = 0.3 + _CHARACTER * max(len(name) for _, name, _ in drawn)
        inner, tall = max(2.5, _WIDTH - left - _COLUMN * len(columns)), _ROW * len(rows)
        width, height = left + inner + _COLUMN * len(columns) + 0.1, tall + _BELOW + 0.1
        figure = Figure((width, height))
        axes = figure.add_axes((left / width, _BELOW / height, inner / width, tall / height))
        axes.set(xlabel=self.x, ylim=(len(rows) - 0.5, -0.5))
        axes.set_xlim(0, 1.15 * max(self.chance, *(bar.score.high for *_, bar in drawn)))
        axes.set_yticks([y for y, *_ in drawn], [name for _, name, _ in drawn])
        axes.tick_params(axis="y", length=0)
        axes.spines.left.set_visible(False)

        def write(inches: float, y: int, text: str, **style: str) -> None:
            """Place text so far to the right of the bars' start."""
            place = axes.get_yaxis_transform()
            axes.text(inches / inner, y, text, style, transform=place, va="center", size=9)

        for y, (name, bar) in enumerate(rows):
            if not bar:
                write(0.1 - left, y, name, weight="bold", backgroundcolor="white")
                continue
            value, low, high, _ = bar.score
            axes.barh(y, value, 0.7, facecolor=_COLOUR, **(_HATCH if bar.hatched else {}))
            axes.plot([low, high], [y, y], color="black", linewidth=1)
            axes.annotate(f"{value:.1f}", (high, y), (3, -3), textcoords="offset points", size=9)
        for number, column in enumerate(columns, 1):
            for y, text in [(0, column), *((y, bar.facts[column]) for y, _, bar in drawn)]:
                write(inner + number * _COLUMN, y, text, ha="right")

        keys = [axes.axvline(self.chance, color=_GREY, linestyle="--", lw=1, label="chance")]
        hatched = [Patch(facecolor=_COLOUR, label=self.hatching, **_HATCH)]
        shown = [*keys, *(hatched if any(bar.hatched for *_, bar in drawn) else [])]
        figure.legend(handles=shown, loc="lower center", ncols=2, frameon=False)
        return figure
