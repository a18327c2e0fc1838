"""The papers' tables, with our scores beside theirs."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from wordorder.report import published
from wordorder.report.results import Results, Rows, setting
from wordorder.report.table import Cell, Table, cell, number, write_latex, write_tsv
from wordorder.text.languages import base
from wordorder.util.files import PathLike

HEADINGS = {
    "bleu": "BLEU",
    "ribes": "RIBES",
    "ter": "TER",
    "chrf": "chrF",
    "exact": "exact %",
    "permutation": "permutation %",
    "insert": "Insert",
    "original": "Original",
    "both": "Both",
    "both_lenient": "Both, lenient",
}
_RANKED = {"bleu": max, "ribes": max, "chrf": max, "ter": min, "both": max}
_EDITS = ["insertions", "deletions", "substitutions", "shifts"]

Published = Mapping[tuple[str, str, str], published.Scores]


def _ours(rows: Rows, metrics: Sequence[str], rivals: Sequence[Rows]) -> dict[str, Cell]:
    """Return a system's cells. It is marked where it is the best of several `rivals`."""
    cells = {}
    for metric in metrics:
        score, best = rows.score(metric), False
        if metric in _RANKED and len(rivals) > 1 and rows in rivals:
            best = score.value == _RANKED[metric](rival.score(metric).value for rival in rivals)
        cells[HEADINGS.get(metric, metric)] = cell(score, metric, best)
    return cells


def _theirs(scores: published.Scores, metrics: Sequence[str]) -> dict[str, Cell]:
    return {
        f"paper {HEADINGS.get(metric, metric)}": Cell(number(scores[metric], metric))
        for metric in metrics
        if metric in scores
    }


def _gains(tests: Rows, metrics: Sequence[str]) -> dict[str, Cell]:
    return {
        f"Δ {HEADINGS[metric]}": cell(tests.score(metric, "delta"), metric, sign="+")
        for metric in metrics
        if tests
    }


def _systems(
    results: Results, name: str, metrics: Sequence[str], paper: Published, baseline: str = ""
) -> Table:
    """Tabulate a study whose systems write text, with a group for each corpus and direction."""
    table, matched = Table(), False
    for (corpus, target), group in results.on(f"{name}-scores").by("corpus", "target").items():
        source = results.study.corpora[corpus].other(target)
        direction = (
            f"{target} from {source} order" if name == "reordering" else f"{source}→{target}"
        )
        tests = results.on(f"{name}-tests").where(corpus=corpus, target=target, baseline=baseline)
        systems = group.each("system")
        for system, rows in systems.items():
            theirs = paper.get((base(source), base(target), system), {})
            matched = matched or bool(theirs)
            row = {"system": Cell(system)} | _ours(rows, metrics, list(systems.values()))
            row |= _gains(tests.where(system=system), ["bleu", "ribes"]) | _theirs(theirs, metrics)
            table.add(f"{corpus}: {direction}", row)
    if not matched:
        for (source, target, system), theirs in paper.items():
            row = {"system": Cell(system)} | _theirs(theirs, metrics)
            table.add(f"The paper's other languages: {source}→{target}", row)
    if baseline in results.on(f"{name}-tests").each("baseline"):
        table.notes.append(f"Δ is the gain over {baseline}, from a paired bootstrap test.")
    return table


def reordering(results: Results) -> Table:
    metrics = ["bleu", "ribes", "ter", "chrf", "exact", "permutation"]
    table = _systems(results, "reordering", metrics, published.REORDERING, "il")
    shares = (
        f"{int(row['tied']) / int(row['words']):.0%} and "
        f"{int(row['unlinked']) / int(row['words']):.0%} of {row['language']} in {row['corpus']}"
        for row in results["il"].where(split="test")
    )
    table.notes.append(
        "Tied and unlinked words keep their true order in the IL, which flatters every score. "
        f"They are {'; '.join(shares)}."
    )
    return table


def smt(results: Results) -> Table:
    return _systems(results, "smt", ["bleu", "ribes", "ter"], published.SMT, "lexicalized")


def smt_edits(results: Results) -> Table:
    table = _systems(results, "smt", _EDITS, published.SMT)
    table.notes.append("An insertion is a surplus word in the output, a deletion a missing one.")
    return table


def _detector(results: Results, labels: Mapping[str, str]) -> dict[str, Cell]:
    """Return the cells that say which detector a row is about, and its accuracy by broken word."""
    layers = results["wrd-layers"].where(**labels, chosen="1", metric="both")
    cells = {"layer": Cell(", ".join(layers.each("layer")))}
    for count in layers.each("parameters"):
        cells["parameters"] = Cell(f"{int(count):,}")
    words = results["wrd-breaks"].where(**labels).each("word")
    for word, part in words.items() if len(words) > 1 else ():
        cells[f"Both, word {word}"] = cell(part.score("both"), "both")
    return cells


def wrd(results: Results) -> Table:
    table, metrics = Table(), ["insert", "original", "both", "both_lenient"]
    extra = (row for row in results["wrd-scores"] if "/extra-" in row["testset"])
    reported = Rows([*results.on("wrd-scores"), *extra])
    for key, group in reported.by("testset", "corpus", "condition").items():
        labels = dict(zip(["testset", "corpus", "condition"], key, strict=True))
        systems = group.each("system")
        ranked = [rows for rows in systems.values() if results.above_chance(rows)]
        for system, rows in systems.items():
            mark = "" if rows in ranked or system == "chance" else " *"
            row = {"encoder": Cell(system + mark)} | _ours(rows, metrics, ranked)
            row |= _detector(results, labels | {"system": system})
            if labels["condition"] == "wrd":
                row |= _theirs(published.WRD.get(system, {}), metrics)
            table.add(f"{setting(*key[1:]) or 'guessing'}, on {key[0]}", row)
    table.notes += [
        "* Its interval for Both reaches down to the chance level, so it is not ranked.",
        "Parameters are the encoder's, with its embedding. Layer 0 is the encoder's input.",
    ]
    return table


def translation(results: Results) -> Table:
    table = _systems(results, "translation", ["bleu", "ribes", "ter"], published.TRANSLATION)
    groups = results.on("translation-scores").by("corpus", "source", "target")
    for (corpus, source, target), rows in zip(groups, table.groups.values(), strict=False):
        detectors = results.on("wrd-scores").where(corpus=corpus, condition="nmt").each("system")
        ranked = [scores for scores in detectors.values() if results.above_chance(scores)]
        for row, (system, scores) in zip(rows, detectors.items(), strict=True):
            row |= _ours(scores, ["insert", "original", "both"], ranked)
            theirs = published.TRANSLATION.get((base(source), base(target), system), {})
            row |= _theirs(theirs, ["both"])
    table.notes.append("Insert, Original and Both are a detector's, on the frozen encoder.")
    return table


TABLES: dict[str, Callable[[Results], Table]] = {
    "reordering": reordering,
    "smt": smt,
    "smt-edits": smt_edits,
    "wrd": wrd,
    "translation": translation,
}


def write_tables(results: Results, tsv: Sequence[PathLike], latex: Sequence[PathLike]) -> None:
    """Write the tables that the files are named after."""
    for plain, typeset in zip(tsv, latex, strict=True):
        table = TABLES[Path(plain).stem](results)
        write_tsv(plain, table)
        write_latex(typeset, table)
