"""What each table for readers holds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from wordorder.config.systems import UNCHANGED
from wordorder.metrics.labels import FOUND
from wordorder.metrics.registry import EDITS, METRICS
from wordorder.report import papers
from wordorder.report.analysis import analysed, analysis_table, swaps_table
from wordorder.report.comparisons import Comparison, comparisons
from wordorder.report.papers import tokens_seen
from wordorder.report.render import note
from wordorder.report.results import (
    AT_CHANCE,
    CHOSEN,
    HIGHER,
    LOWER,
    OUTSIDE,
    PROBING_PAPER,
    REORDERING_PAPER,
    RUN,
    TIE,
    Results,
    Rows,
    encoders,
    heading,
    is_published,
    number,
    setting,
)
from wordorder.report.table import Cell, Table, cell

_TEXT = ["bleu", "sacrebleu", "ribes", "ter"]
_GAINS = ["bleu", "sacrebleu", "ribes", "tau", "frs"]
_DETECTION = [FOUND, "insert", "original", "both"]


def _ours(rows: Rows, metrics: Sequence[str], rivals: Sequence[Rows]) -> dict[str, Cell]:
    """Return a system's cells. It is marked where it is the best of several `rivals`."""
    cells = {}
    for metric in filter(rows.each("metric").__contains__, metrics):
        score, choose = rows.score(metric), METRICS[metric].best
        means = [rival.mean(metric) for rival in rivals] if rows in rivals else []
        is_best = bool(choose and means[1:] and score.value == choose(means))
        cells[heading(metric)] = cell(score, metric, is_best)
    return cells


def _theirs(scores: papers.Scores, metrics: Sequence[str]) -> dict[str, Cell]:
    return {f"paper {heading(m)}": Cell(number(scores[m], m)) for m in metrics if m in scores}


def _gains(tests: Rows, metrics: Sequence[str], suffix: str = "") -> dict[str, Cell]:
    return {
        f"Δ {heading(metric)}{suffix}": replace(
            cell(tests.score(metric, "delta"), metric, signed=True),
            remark=["", HIGHER, LOWER][tests.sign(metric)],
        )
        for metric in _GAINS
        if metric in metrics and tests.where(metric=metric)
    }


def _title(name: str, group: Comparison) -> str:
    task = f"{group.source}→{group.target}"
    if name == "reordering":
        given = "shuffled words" if group.source == group.target else f"{group.source} order"
        task = f"{group.target} from {given}"
    return f"{task}, on {group.testset} ({group.size:,} sentences)"


def _systems(
    results: Results,
    name: str,
    metrics: Sequence[str],
    paper: papers.Published,
    more: Callable[[Comparison, str], dict[str, Cell]] = lambda group, system: {},
) -> Table:
    """Tabulate a study whose systems write text, with a group for each direction and test set."""
    table, groups = Table(), list(comparisons(results, name))
    for group in groups:
        beside = group.main and papers.wanted(results.study, group.corpus)
        for system, rows in group.systems.items():
            row = {"system": Cell(system, remark=OUTSIDE if system in group.outside else "")}
            row |= _ours(rows, metrics, list(group.systems.values()))
            row |= _gains(group.tests.where(system=system), metrics) | more(group, system)
            if beside and system not in group.outside:
                theirs = papers.for_text(paper, group.source, group.target, system)
                row |= _theirs(theirs, [*metrics, "both"])
            table.add(_title(name, group), row)
    if results.study.report.papers and not any(map(is_published, table.columns)):
        for (source, target, system), theirs in paper.items():
            row = {"system": Cell(system)} | _theirs(theirs, [*metrics, "both"])
            table.add(f"The paper alone: {source}→{target}", row)
    table.notes.append(note("scores", table.columns, [group.baseline for group in groups]))
    authors = PROBING_PAPER if name == "translation" else REORDERING_PAPER
    table.notes.append(note("credit", table.columns, authors))
    return table


def reordering(results: Results) -> Table:
    metrics = [*_TEXT, "chrf", "exact", "permutation"]
    table = _systems(results, "reordering", metrics, papers.REORDERING)
    table.notes.append(note("reordering", results.study.il, results["il"].where(split="test")))
    return table


def smt(results: Results) -> Table:
    def further(group: Comparison, system: str) -> dict[str, Cell]:
        cells: dict[str, Cell] = {}
        for name, tests in group.further_tests.items():
            suffix = f", {name.removeprefix('lexicalized-')}"
            cells |= _gains(tests.where(system=system), ["bleu", "ribes"], suffix)
        return cells

    return _systems(results, "smt", _TEXT, papers.SMT, further)


def order(results: Results) -> Table:
    table, metrics = Table(), ["tau", "frs"]
    scores = Rows(row for row in results["order-scores"] if not row["testset"].endswith("/dev"))
    for (testset, source, target), group in scores.by("testset", "source", "target").items():
        tests = results["order-tests"].where(testset=testset, target=target, baseline=UNCHANGED)
        links = "human links" if testset.endswith("/gold") else "the study's links"
        title = f"{source} into {target} order, on {testset} ({group.size:,} sentences, {links})"
        systems = group.each("system")
        for system, rows in systems.items():
            row = {"system": Cell(system)} | _ours(rows, metrics, list(systems.values()))
            table.add(title, row | _gains(tests.where(system=system), metrics))
    table.notes.append(note("order"))
    return table


def smt_edits(results: Results) -> Table:
    table = _systems(results, "smt", EDITS, papers.SMT)
    table.notes.insert(0, note("edits"))
    return table


def _ranked(results: Results, detectors: Mapping[str, Rows]) -> list[Rows]:
    return [rows for rows in detectors.values() if results.above_chance(rows)]


def _detector(results: Results, scores: Rows) -> dict[str, Cell]:
    """Return a detector's further scores, and the cells that say what it reads."""
    words, cells = results["wrd-breaks"].like(scores, *RUN).each("word"), {}
    for word, part in words.items() if len(words) > 1 else ():
        cells[f"found, word {word}"] = cell(part.score(FOUND), FOUND)
    if coded := results["wrd-scores"].like(scores, *RUN[1:]).where(metric="compression"):
        cells["compression"] = cell(coded.score("compression"), "compression")
    if layers := results["wrd-layerwise"].like(scores, *RUN).where(chosen="1", metric=FOUND):
        cells["layer"] = Cell(", ".join(chosen := layers.each("layer")))
        if ties := [layer for layer in results.ties(scores) if layer not in chosen]:
            cells["ties with"] = Cell(", ".join(ties))
        cells["parameters"] = Cell(layers.first["parameters"])
    training = results["training"].like(scores, "system", "condition")
    if training := training.where(condition="wrd"):
        cells["training tokens"] = Cell(str(tokens_seen(training)))
    return cells


def wrd(results: Results) -> Table:
    table, main = Table(), results.on("wrd-scores").each("testset")
    sets = results.tested("wrd-scores").each("testset").values()
    groups = (group for scores in sets for group in results.rivals(scores).items())
    for (corpus, condition, causal), group in groups:
        testset = group.first["testset"]
        systems = group.each("system")
        ranked = _ranked(results, systems)
        title = encoders(corpus, condition, causal) if condition else "Baselines"
        for system, rows in systems.items():
            remark = AT_CHANCE if condition and rows not in ranked else ""
            row = {"encoder": Cell(system, remark=remark)}
            row |= _ours(rows, _DETECTION, ranked) | _detector(results, rows)
            if condition == "wrd" and testset in main:
                theirs = papers.for_detector(results.study, corpus, rows.first["source"], system)
                row |= _theirs(theirs, _DETECTION)
            table.add(f"{title}, on {testset} ({group.size:,} moves)", row)
    table.notes.append(note("wrd", table.columns, results.causal()))
    table.notes.append(note("credit", table.columns, PROBING_PAPER))
    return table


def wrd_layers(results: Results) -> Table:
    table = Table(notes=[note("layers")])
    frozen = (row for row in results.on("wrd-layerwise") if row["condition"] != "wrd")
    for key, group in results.rivals(Rows(frozen).where(metric=FOUND)).items():
        for system, rows in group.each("system").items():
            row, ties = {"encoder": Cell(system)}, results.ties(rows)
            for layer, seeds in rows.each("layer").items():
                chosen = bool(seeds.where(chosen="1"))
                remark = TIE if layer in ties and not chosen else CHOSEN if chosen else ""
                row[layer] = replace(cell(seeds.score(FOUND), FOUND), remark=remark)
            table.add(f"{encoders(*key)}, on {rows.first['testset']}", row)
    return table


def translation(results: Results) -> Table:
    def detection(group: Comparison, system: str) -> dict[str, Cell]:
        # Every pair's encoders are probed on the first corpus's sentences.
        on_this_set = results["wrd-scores"].where(testset=group.testset)
        scores = results.on("wrd-scores") if group.main else on_this_set
        key = group.corpus, "nmt", system in results.causal()
        detectors = results.rivals(scores).get(key, Rows([])).each("system")
        if system not in detectors:
            return {}
        return _ours(detectors[system], _DETECTION, _ranked(results, detectors))

    table = _systems(results, "translation", _TEXT, papers.TRANSLATION, detection)
    causal = [name for name in results.causal() if results["translation-scores"].where(system=name)]
    table.notes.append(note("translation", results.on("wrd-scores").each("testset"), causal))
    return table


def alignment(results: Results) -> Table:
    table = Table()
    for testset, group in results["alignment-scores"].each("testset").items():
        for system, rows in group.each("system").items():
            row = {"links": Cell(system)}
            for metric in "aer", "precision", "recall":
                if rows.where(metric=metric):
                    row[heading(metric)] = cell(rows.score(metric), metric)
            # Corpora differ in their languages, but share the table's columns.
            sides = rows.where(metric="ribes").each("target").values()
            for role, side in zip(["target", "source"], sides, strict=True):
                row[f"RIBES of the {role}'s IL"] = cell(side.score("ribes"), "ribes")
            pair = f"{group.first['source']}→{group.first['target']}"
            table.add(f"{pair}, on {testset} ({group.size:,} sentences)", row)
    table.notes.append(note("alignment"))
    return table


def analysis(results: Results) -> Table:
    remarks = (f"On {r['testset']}: {r['remark']}" for r in results["analysis-remarks"])
    return analysis_table(analysed(results), remarks)


TABLES: dict[str, Callable[[Results], Table]] = {
    "alignment": alignment,
    "reordering": reordering,
    "smt": smt,
    "smt-edits": smt_edits,
    "order": order,
    "wrd": wrd,
    "wrd-layers": wrd_layers,
    "translation": translation,
    "analysis": analysis,
    "constructions": lambda results: swaps_table(analysed(results)),
}


def paired_tests(results: Results, name: str) -> list[dict[str, str]]:
    """List a study's tests on its test sets: each system against each baseline, seed by seed."""
    rows = []
    for row in results.tested(f"{name}-tests"):
        metric = row["metric"]
        if metric in (*_GAINS, FOUND):
            task = setting(row["corpus"], row["condition"]) if name == "wrd" else row["target"]
            rows.append(
                {"test set": row["testset"], "encoders" if name == "wrd" else "language": task}
                | {key: row[key] for key in ("system", "baseline", "seed")}
                | {"metric": heading(metric)}
                | {key: number(float(row[key]), metric, True) for key in ("delta", "low", "high")}
                | {"p": row["p"]}
            )
    return rows
