"""What each figure shows. Those of scores are of the main test set."""

import statistics
from collections.abc import Callable, Mapping
from functools import partial

from wordorder.metrics.labels import FOUND
from wordorder.report.papers import entries
from wordorder.report.plot import Bar, Bars, Line, Panel, Plot
from wordorder.report.results import MIN_BIN_SIZE, Results, Row, Rows, Score, millions, setting

_MOVES_FOUND = "moves found, %"


def _panel(results: Results, rows: Rows, x: str, metric: str) -> dict[str, Line]:
    return {
        f"{system} (outside system)" if results.is_outside(line) else system: {
            key: point.score(metric) for key, point in line.each(x).items()
        }
        for system, line in rows.each("system").items()
    }


def _binned(results: Results, rows: Rows, x: str, metric: str) -> dict[str, Line]:
    """Write each bin's size under its name. A small bin's interval would look falsely narrow."""
    large = (row for row in rows if int(row["n"]) >= MIN_BIN_SIZE)
    named = Rows({**row, x: f"{row[x]}\n({int(row['n']):,})"} for row in large)
    return _panel(results, named, x, metric)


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
    groups = rows.by("corpus", "condition").items()
    return {f"Encoders {setting(*key)}": group for key, group in groups if key[1]}


def _baselines(results: Results) -> dict[str, Score]:
    systems = results.on("wrd-scores").where(condition="").each("system")
    return {name: rows.score(FOUND) for name, rows in systems.items()}


def lengths(name: str, results: Results) -> Plot:
    panels = {}
    groups = results.on(f"{name}-lengths").by("testset", "source", "target")
    for (testset, source, target), rows in groups.items():
        task = target if source == target else f"{source}→{target}"
        panels[f"{task}, on {testset}"] = _binned(results, rows, "length", "bleu")
    return Plot(panels, "words in the reference (sentences)", "BLEU")


def wrd_positions(results: Results) -> Bars:
    groups: dict[str, dict[str, Bar]] = {}
    for entry in sorted(entries(results), key=lambda entry: entry.causal):
        title = "Causal, with the next token's state too" if entry.causal else "Seeing both ways"
        facts = f"{millions(entry.parameters)} parameters, {millions(entry.tokens)} tokens"
        groups.setdefault(title, {})[entry.name] = Bar(entry.both, facts, entry.rising)
    baselines = {name: score.value for name, score in _baselines(results).items()}
    return Bars(groups, _MOVES_FOUND, "its dev curve has not flattened", baselines)


def wrd_curves(results: Results) -> Plot:
    panel = _curves(results["training"].where(condition="wrd"), "dev_accuracy", 100)
    title = f"Encoders {setting('', 'wrd')}, on dev"
    return Plot({title: panel}, "training step", "moves found (Both, strict), %", numeric=True)


def wrd_distances(results: Results) -> Plot:
    rows = results.on("wrd-distances")
    panels = {
        title: _binned(results, Rows([*group, *rows.where(condition="")]), "distance", FOUND)
        for title, group in _settings(rows).items()
    }
    return Plot(panels, "tokens jumped (moves)", _MOVES_FOUND, same_scale=False)


def wrd_layers(results: Results) -> Plot:
    frozen = Rows(row for row in results.on("wrd-layerwise") if row["condition"] != "wrd")
    panels = {
        title: _panel(results, rows, "layer", FOUND)
        | {name: dict.fromkeys(rows.each("layer"), s) for name, s in _baselines(results).items()}
        for title, rows in _settings(frozen).items()
    }
    return Plot(panels, "layer", _MOVES_FOUND, numeric=True)


def moved_word(results: Results) -> Plot:
    names = {"clean": "as written", "moved": "with a word moved"}
    rows = Rows({**row, "source": names[row["condition"]]} for row in results["moved-scores"])
    panels = {key: _panel(results, g, "source", "bleu") for key, g in rows.each("testset").items()}
    return Plot(panels, "source sentences", "BLEU", same_scale=False)


def _task(row: Row) -> str:
    if row["source"] != row["target"]:
        use = ", to be probed" if row["study"] == "probing" else ""
        return f"Translating {row['corpus']} into {row['target']}{use}"
    if row["study"] != "probing":
        task = "Preordering" if row["study"] == "smt" else row["study"].capitalize()
        return f"{task} {row['target']} of {row['corpus']}"
    return f"Detectors on encoders {setting(row['corpus'], row['condition'])}"


def training(results: Results) -> Plot:
    tasks = Rows({**row, "task": _task(row)} for row in results["training"]).each("task")
    panels = {task: _curves(rows, "dev_loss") for task, rows in tasks.items()}
    return Plot(panels, "training step", "dev loss", numeric=True, same_scale=False)


FIGURES: Mapping[str, Callable[[Results], Plot | Bars]] = {
    "reordering-lengths": partial(lengths, "reordering"),
    "smt-lengths": partial(lengths, "smt"),
    "wrd-positions": wrd_positions,
    "wrd-curves": wrd_curves,
    "wrd-distances": wrd_distances,
    "wrd-layers": wrd_layers,
    "moved-word": moved_word,
    "training": training,
}
