"""What each figure shows."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from wordorder.report.plot import Line, Panel, Plot, save_plot
from wordorder.report.results import Results, Rows, Score, setting
from wordorder.util.files import PathLike


def _panel(rows: Rows, x: str, metric: str) -> dict[str, Line]:
    return {
        system: {key: point.score(metric) for key, point in line.each(x).items()}
        for system, line in rows.each("system").items()
    }


def _curves(rows: Rows, column: str, scale: float = 1.0) -> Panel:
    """Give each system's mean over the seeds at each step, with their range as the band."""

    def point(seeds: Rows) -> Score:
        values = [scale * value for value in seeds.numbers(column)]
        return Score(statistics.fmean(values), min(values), max(values), None)

    return {
        system: {step: point(seeds) for step, seeds in line.each("step").items()}
        for system, line in rows.each("system").items()
    }


def _settings(rows: Rows) -> dict[str, Rows]:
    return {setting(*key): group for key, group in rows.by("corpus", "condition").items() if key[1]}


def lengths(name: str, results: Results) -> Plot:
    groups = results.on(f"{name}-lengths").by("corpus", "target")
    panels = {f"{c}: {lang}": _panel(rows, "length", "bleu") for (c, lang), rows in groups.items()}
    return Plot(panels, "words in the reference", "BLEU")


def wrd_curves(results: Results) -> Plot:
    panel = _curves(results["training"].where(condition="wrd"), "dev_accuracy", 100)
    return Plot({"wrd": panel}, "training step", "Both on dev, %", numeric=True)


def wrd_distances(results: Results) -> Plot:
    rows = results.on("wrd-distances")
    chance = _panel(rows.where(system="chance"), "distance", "both")
    panels = {key: _panel(g, "distance", "both") | chance for key, g in _settings(rows).items()}
    return Plot(panels, "tokens jumped", "Both, %", same_scale=False)


def wrd_layers(results: Results) -> Plot:
    chance = results.on("wrd-scores").where(system="chance").score("both")
    panels = {
        key: _panel(rows, "layer", "both") | {"chance": dict.fromkeys(rows.each("layer"), chance)}
        for key, rows in _settings(results.on("wrd-layers")).items()
        if key != "wrd"
    }
    return Plot(panels, "layer", "Both, %", numeric=True)


def moved_word(results: Results) -> Plot:
    groups = results["moved-scores"].each("corpus")
    panels = {corpus: _panel(rows, "condition", "bleu") for corpus, rows in groups.items()}
    return Plot(panels, "source sentences", "BLEU on dev", same_scale=False)


def training(results: Results) -> Plot:
    panels = {}
    groups = results["training"].by("kind", "corpus", "target", "condition")
    for (kind, corpus, language, condition), rows in groups.items():
        detail = setting(corpus, condition) if kind == "detector" else f"{corpus}, {language}"
        panels[f"{kind}: {detail}"] = _curves(rows, "dev_loss")
    return Plot(panels, "training step", "dev loss", numeric=True, same_scale=False)


FIGURES: Mapping[str, Callable[[Results], Plot]] = {
    "reordering-lengths": partial(lengths, "reordering"),
    "smt-lengths": partial(lengths, "smt"),
    "wrd-curves": wrd_curves,
    "wrd-distances": wrd_distances,
    "wrd-layers": wrd_layers,
    "moved-word": moved_word,
    "training": training,
}


def write_figures(results: Results, svg: Sequence[PathLike], pdf: Sequence[PathLike]) -> None:
    """Draw the figures that the files are named after."""
    for paths in zip(svg, pdf, strict=True):
        save_plot(FIGURES[Path(paths[0]).stem](results), paths)
