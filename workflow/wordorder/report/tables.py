"""What each table for readers holds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from wordorder.config.systems import UNCHANGED
from wordorder.report import published
from wordorder.report.comparisons import WIDE, Comparison, comparisons
from wordorder.report.latex import write_latex
from wordorder.report.prose import link_quality
from wordorder.report.prose.terms import (
    PROBING_PAPER,
    REORDERING_PAPER,
    causal_note,
    encoders,
    heading,
    listing,
    number,
    setting,
)
from wordorder.report.results import Results, Rows
from wordorder.report.schemes import tokens_seen
from wordorder.report.table import AT_CHANCE, OUTSIDE, Cell, Table, cell, is_published, write_tsv
from wordorder.util.files import PathLike

_RANKED = dict.fromkeys(["bleu", "sacrebleu", "ribes", "chrf", "both", "tau", "frs"], max)
_RANKED["ter"] = min
_TEXT = ["bleu", "sacrebleu", "ribes", "ter"]
_GAINS = ["bleu", "sacrebleu", "ribes", "tau", "frs"]
_DETECTION = ["insert", "original", "both"]
_DETECTION_NOTE = (
    "Insert, Original and Both are the percentages of moves for which the detector finds the new "
    "place, the old place, and both."
)


def _ours(rows: Rows, metrics: Sequence[str], rivals: Sequence[Rows]) -> dict[str, Cell]:
    """Return a system's cells. It is marked where it is the best of several `rivals`."""
    cells = {}
    for metric in filter(rows.each("metric").__contains__, metrics):
        score, best = rows.score(metric), False
        if metric in _RANKED and len(rivals) > 1 and rows in rivals:
            best = score.value == _RANKED[metric](rival.mean(metric) for rival in rivals)
        cells[heading(metric)] = cell(score, metric, best)
    return cells


def _theirs(scores: published.Scores, metrics: Sequence[str]) -> dict[str, Cell]:
    return {f"paper {heading(m)}": Cell(number(scores[m], m)) for m in metrics if m in scores}


def _gains(tests: Rows, metrics: Sequence[str], suffix: str = "") -> dict[str, Cell]:
    return {
        f"Δ {heading(metric)}{suffix}": cell(tests.score(metric, "delta"), metric, signed=True)
        for metric in _GAINS
        if metric in metrics and tests.where(metric=metric)
    }


def _credit(table: Table, authors: str) -> None:
    if any(map(is_published, table.columns)):
        table.notes.append(f"The paper's columns are from {authors}, with their data and models.")


def _title(name: str, group: Comparison) -> str:
    task = f"{group.source}→{group.target}"
    if name == "reordering":
        task = f"{group.target} from {group.source} order"
    return f"{task}, on {group.testset} ({group.size:,} sentences)"


def _text_notes(columns: Sequence[str], baselines: Iterable[str]) -> list[str]:
    notes = []
    if "BLEU" in columns:
        raw = ", but for sacreBLEU" if "sacreBLEU" in columns else ""
        notes.append(f"Scores are on tokenised text{raw}. Higher is better, except in TER.")
    if "Δ BLEU" in columns:
        notes.append(
            f"Δ is the gain over {listing(dict.fromkeys(baselines))} in a paired test, and is "
            "significant where its interval excludes 0."
        )
    return notes


def _systems(
    results: Results,
    name: str,
    metrics: Sequence[str],
    paper: published.Published,
    more: Callable[[Comparison, str], dict[str, Cell]] = lambda group, system: {},
) -> Table:
    """Tabulate a study whose systems write text, with a group for each direction and test set."""
    table, groups = Table(), list(comparisons(results, name))
    for group in groups:
        beside = group.main and published.wanted(results.study, group.corpus)
        for system, rows in group.systems.items():
            row = {"system": Cell(system, remark=OUTSIDE if system in group.outside else "")}
            row |= _ours(rows, metrics, list(group.systems.values()))
            row |= _gains(group.tests.where(system=system), metrics) | more(group, system)
            if beside and system not in group.outside:
                theirs = published.for_text(paper, group.source, group.target, system)
                row |= _theirs(theirs, [*metrics, "both"])
            table.add(_title(name, group), row)
    if results.study.report.papers and not any(map(is_published, table.columns)):
        for (source, target, system), theirs in paper.items():
            row = {"system": Cell(system)} | _theirs(theirs, [*metrics, "both"])
            table.add(f"The paper alone: {source}→{target}", row)
    table.notes += _text_notes(table.columns, (group.baseline for group in groups))
    _credit(table, PROBING_PAPER if name == "translation" else REORDERING_PAPER)
    return table


def reordering(results: Results) -> Table:
    metrics = [*_TEXT, "chrf", "exact", "permutation"]
    table = _systems(results, "reordering", metrics, published.REORDERING)
    table.notes += [
        "il is the input, left as it is. Exact outputs equal the reference, and permutations have "
        "its words.",
        link_quality.leak_note(results),
    ]
    return table


def smt(results: Results) -> Table:
    def over_wide(group: Comparison, system: str) -> dict[str, Cell]:
        return _gains(group.wide_tests.where(system=system), ["bleu", "ribes"], ", wide")

    table = _systems(results, "smt", _TEXT, published.SMT, over_wide)
    if "Δ BLEU, wide" in table.columns:
        table.notes.append(
            f"With “wide”, it is the gain over {WIDE}: the fair baseline for a system that moves "
            "words far."
        )
    return table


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
    table.notes += [
        "tau is the percentage of pairs of words that stand in the links' order. FRS, the fuzzy "
        "reordering score, is the percentage of neighbours that do so with no word missing between "
        "them. Unlinked words are left out, and any order within a tie is accepted.",
        f"Δ is the gain over {UNCHANGED} in a paired test.",
    ]
    return table


def smt_edits(results: Results) -> Table:
    edits = ["insertions", "deletions", "substitutions", "shifts"]
    table = _systems(results, "smt", edits, published.SMT)
    table.notes.insert(
        0,
        "These are the edits that TER counts. An insertion is a surplus word in the output, a "
        "deletion a missing one, and a shift a run of words in the wrong place.",
    )
    return table


def _ranked(results: Results, detectors: Mapping[str, Rows]) -> list[Rows]:
    return [rows for rows in detectors.values() if results.above_chance(rows)]


def _detector(results: Results, scores: Rows) -> dict[str, Cell]:
    """Return a detector's accuracy by broken word, and the cells that say what it reads."""
    labels = {key: scores.first[key] for key in ("testset", "corpus", "condition", "system")}
    words, cells = results["wrd-breaks"].where(**labels).each("word"), {}
    for word, part in words.items() if len(words) > 1 else ():
        cells[f"Both, word {word}"] = cell(part.score("both"), "both")
    if layers := results["wrd-layers"].where(**labels, chosen="1", metric="both"):
        cells["layer"] = Cell(", ".join(layers.each("layer")))
        cells["parameters"] = Cell(layers.first["parameters"])
    if labels["condition"] == "wrd" and (
        training := results["training"].where(system=labels["system"], condition="wrd")
    ):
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
        title = encoders(corpus, condition, causal) if condition else "Guessing"
        for system, rows in systems.items():
            row = {
                "encoder": Cell(
                    system, remark=AT_CHANCE if condition and rows not in ranked else ""
                )
            }
            row |= _ours(rows, [*_DETECTION, "both_lenient"], ranked) | _detector(results, rows)
            if condition == "wrd" and testset in main:
                theirs = published.for_detector(results.study, corpus, rows.first["source"], system)
                row |= _theirs(theirs, _DETECTION)
            table.add(f"{title}, on {testset} ({group.size:,} moves)", row)
    table.notes += [
        _DETECTION_NOTE,
        "Lenient accepts any answer whose undoing restores the sentence.",
        "The layer is the one that the detector reads, and 0 is the encoder's input. Parameters "
        "are the encoder's, with its embedding.",
    ]
    if "Both, word broken" in table.columns:
        table.notes.append("A word is broken where the move parts its pieces.")
    if results.causal():
        table.notes.append(causal_note(results.causal()))
    _credit(table, PROBING_PAPER)
    return table


def translation(results: Results) -> Table:
    def detection(group: Comparison, system: str) -> dict[str, Cell]:
        # Every pair's encoders are probed on the first corpus's sentences.
        scores = (
            results.on("wrd-scores")
            if group.main
            else results["wrd-scores"].where(testset=group.testset)
        )
        key = group.corpus, "nmt", system in results.causal()
        detectors = results.rivals(scores).get(key, Rows([])).each("system")
        if system not in detectors:
            return {}
        return _ours(detectors[system], _DETECTION, _ranked(results, detectors))

    table = _systems(results, "translation", _TEXT, published.TRANSLATION, detection)
    probed = listing(results.on("wrd-scores").each("testset"))
    table.notes.append(
        f"{_DETECTION_NOTE} It reads the translation model's encoder. Beside a main test set, its "
        f"sentences are those of {probed}."
    )
    if causal := [
        name for name in results.causal() if results["translation-scores"].where(system=name)
    ]:
        table.notes.append(causal_note(causal))
    return table


TABLES: dict[str, Callable[[Results], Table]] = {
    "alignment": link_quality.table,
    "reordering": reordering,
    "smt": smt,
    "smt-edits": smt_edits,
    "order": order,
    "wrd": wrd,
    "translation": translation,
}


def paired_tests(results: Results, name: str) -> list[dict[str, str]]:
    """List a study's tests on its test sets: each system against each baseline, seed by seed."""
    rows = []
    for row in results.tested(f"{name}-tests"):
        metric = row["metric"]
        if metric in (*_GAINS, "both"):
            task = setting(row["corpus"], row["condition"]) if name == "wrd" else row["target"]
            rows.append(
                {"test set": row["testset"], "encoders" if name == "wrd" else "language": task}
                | {key: row[key] for key in ("system", "baseline", "seed")}
                | {"metric": heading(metric)}
                | {key: number(float(row[key]), metric, True) for key in ("delta", "low", "high")}
                | {"p": row["p"]}
            )
    return rows


def write_tables(results: Results, tsv: Sequence[PathLike], latex: Sequence[PathLike]) -> None:
    """Write the tables that the files are named after."""
    for plain, typeset in zip(tsv, latex, strict=True):
        table = TABLES[Path(plain).stem](results)
        write_tsv(plain, table)
        write_latex(typeset, table)
