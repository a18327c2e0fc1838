"""A study's report: gather what its templates show."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter

from wordorder.config.models import SIZE_KEYS
from wordorder.config.sections import Study
from wordorder.paths import Paths
from wordorder.report import papers, showcase
from wordorder.report.analysis import analysed
from wordorder.report.comparisons import comparisons
from wordorder.report.contents import figure_titles, table_titles
from wordorder.report.figures import FIGURES
from wordorder.report.plot import save_plots
from wordorder.report.render import language, render
from wordorder.report.results import MIN_BIN_SIZE, Results, listing
from wordorder.report.table import Table, save_tables
from wordorder.report.tables import TABLES, paired_tests
from wordorder.text.languages import resolved
from wordorder.util.files import PathLike, read_table, write_lines

# `probing.encoders` names these models' encoders, and a frozen one has the translator's shape.
_SET_ELSEWHERE = {"wrd": ["encoder"], "translation": ["encoder"], "probe": ["encoder", *SIZE_KEYS]}


def stages(benchmarks: PathLike) -> Iterator[dict[str, str]]:
    """Sum Snakemake's benchmarks by rule. A very short job ends before its memory is sampled."""
    for rule in sorted(Path(benchmarks).glob("*")):
        files = rule.glob("*.tsv") if rule.is_dir() else [rule]
        if runs := [row for path in files for row in read_table(path)]:
            peaks = [float(row["max_rss"]) for row in runs if row["max_rss"][:1].isdigit()]
            yield {
                "stage": rule.stem,
                "jobs": str(len(runs)),
                "seconds": str(round(sum(float(row["s"]) for row in runs))),
                "peak MB": str(round(max(peaks))) if any(peaks) else "",
            }


def versions(logs: PathLike) -> list[str]:
    """List the software that the jobs name at the end of their logs."""
    texts = (path.read_text("utf-8", "replace") for path in Path(logs).rglob("*.log"))
    lines = (line for text in texts for line in re.findall(r" INFO Ran with: (.*)", text))
    return sorted({item for line in lines for item in line.split(", ")}, key=str.lower)


def _without_empty(value: Any) -> Any:
    """Drop the keys that have no value. Only `max_translations` gives null a meaning."""
    if isinstance(value, dict):
        kept = (k for k, v in value.items() if v not in (None, [], {}) or k == "max_translations")
        return {key: _without_empty(value[key]) for key in kept}
    return list(map(_without_empty, value)) if isinstance(value, list) else value


def config_text(study: Study) -> str:
    """Write the settings as a config that can be run again."""
    spent = {"corpora": {"__all__": {"folder", "needs_folder"}}}  # Its paths include the folder.
    config = _without_empty(TypeAdapter(Study).dump_python(study, mode="json", exclude=spent))
    for name, model in config.get("models", {}).items():
        for key in _SET_ELSEWHERE.get(name, ()):
            del model[key]
    return yaml.safe_dump(
        config, allow_unicode=True, sort_keys=False, default_flow_style=None, width=96
    )


def write_report(study: Study, scores: Sequence[Path], counts: Sequence[Path], page: Path) -> None:
    """Write the page, and beside it the tables for readers and the figures."""
    results, folder = Results.load(study, [*scores, *counts]), page.parent
    tables = {name: TABLES[name](results) for name in table_titles(study)}
    save_tables(tables, folder / "tables")
    images = save_plots({n: FIGURES[n](results) for n in figure_titles(study)}, folder / "figures")
    write_lines(page, [page_text(results, tables, images, folder)])


def page_text(
    results: Results, tables: Mapping[str, Table], images: Mapping[str, str], folder: Path
) -> str:
    study = results.study
    codes = [code for corpus in study.corpora.values() for code in corpus.languages]
    return render(
        "page.html",
        title=f"Word order in {listing(dict.fromkeys(map(language, codes)))}",
        study=study,
        results=results,
        papers=papers,
        comparisons=comparisons,
        analysed=analysed(results),
        paired_tests=paired_tests,
        min_bin_size=MIN_BIN_SIZE,
        sizes={row["corpus"]: row["train"] for row in results["corpus"].where(text="corpus")},
        tokenizers={code: resolved(study.language(code)).tokenizer for code in codes},
        tables={name: (name, title, tables[name]) for name, title in table_titles(study).items()},
        figures={name: (name, title, images[name]) for name, title in figure_titles(study).items()},
        showcase=showcase,
        paths=Paths(study),
        stages=list(stages(folder / "benchmarks")),
        versions=versions(folder / "logs"),
        config=config_text(study),
    )
