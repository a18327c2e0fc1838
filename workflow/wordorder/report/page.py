"""A study's report: gather what its templates show."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from wordorder.config.models import SIZE_KEYS
from wordorder.config.sections import Corpus, Study
from wordorder.report import papers, showcase
from wordorder.report.analysis import analysed
from wordorder.report.comparisons import comparisons
from wordorder.report.contents import figure_titles, table_titles
from wordorder.report.render import embedded, language, render
from wordorder.report.results import SMALLEST_BIN, Results, listing
from wordorder.report.showcase import Samples
from wordorder.report.tables import TABLES, paired_tests
from wordorder.text.languages import resolved
from wordorder.util.files import PathLike, read_table, write_lines

# A corpus's folder has been joined to its paths already.
_SPENT: dict[type, set[str]] = {Corpus: {"folder", "needs_folder"}}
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


def _data(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        # Left out, a key is None or empty again.
        return {
            field.name: _data(item)
            for field in dataclasses.fields(value)
            if (item := getattr(value, field.name)) not in ([], {})
            and (item is not None or field.name == "max_translations")
            and field.name not in _SPENT.get(type(value), set())
        }
    if isinstance(value, dict):
        return {key: _data(item) for key, item in value.items()}
    return list(map(_data, value)) if isinstance(value, list) else value


def config_text(study: Study) -> str:
    config = _data(study)
    for name, model in config.get("models", {}).items():
        for key in _SET_ELSEWHERE.get(name, ()):
            del model[key]
    return yaml.safe_dump(
        config, allow_unicode=True, sort_keys=False, default_flow_style=None, width=96
    )


def write_page(results: Results, svg: Sequence[PathLike], page: PathLike, samples: Samples) -> None:
    study, folder = results.study, Path(page).parent
    images = {Path(path).stem: embedded(path) for path in svg}
    codes = [code for corpus in study.corpora.values() for code in corpus.languages]
    text = render(
        "page.html",
        title=f"Word order in {listing(dict.fromkeys(map(language, codes)))}",
        study=study,
        results=results,
        papers=papers,
        comparisons=comparisons,
        analysed=analysed(results),
        paired_tests=paired_tests,
        smallest_bin=SMALLEST_BIN,
        sizes={row["corpus"]: row["train"] for row in results["corpus"].where(text="corpus")},
        tokenizers={code: resolved(study.language(code)).tokenizer for code in codes},
        tables={
            name: (name, title, TABLES[name](results))
            for name, title in table_titles(study).items()
        },
        figures={name: (name, title, images[name]) for name, title in figure_titles(study).items()},
        reordered=list(map(showcase.reordering_example, samples.reordering)),
        translated=list(map(showcase.translation_example, samples.translation)),
        detected=samples.wrd and showcase.wrd_example(results, samples.wrd),
        stages=list(stages(folder / "benchmarks")),
        versions=versions(folder / "logs"),
        config=config_text(study),
    )
    write_lines(page, [text])
