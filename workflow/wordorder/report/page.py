"""Render the report: one page that needs no other file and no network."""

import base64
import dataclasses
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2

from wordorder.report import provenance
from wordorder.report.claims import caption
from wordorder.report.contents import figure_titles, table_titles
from wordorder.report.examples import direction, reordering_example, wrd_example
from wordorder.report.findings import cautions, findings
from wordorder.report.published import departures
from wordorder.report.results import Results
from wordorder.report.samples import Samples
from wordorder.report.tables import TABLES
from wordorder.util.files import PathLike, write_lines


def _cell(text: str) -> str:
    return f"{int(text):,}" if text.isascii() and text.isdecimal() and len(text) < 16 else text


def write_page(
    results: Results,
    figures: Sequence[PathLike],
    template: PathLike,
    output: PathLike,
    samples: Samples,
    tokenizers: Mapping[str, str],
) -> None:
    study, folder = results.study, Path(output).parent
    sizes = {row["corpus"]: row["train"] for row in results["corpus"].where(text="corpus")}
    images = {
        Path(path).stem: base64.b64encode(Path(path).read_bytes()).decode() for path in figures
    }
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(template).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(cell=_cell, direction=direction)
    page = environment.get_template(Path(template).name).render(
        study=study,
        results=results,
        sizes=sizes,
        findings=findings(results),
        cautions=list(cautions(results)),
        tables={
            name: (title, TABLES[name](results)) for name, title in table_titles(study).items()
        },
        figures={
            name: (title, images[name], caption(name, results))
            for name, title in figure_titles(study).items()
        },
        departures={
            name: list(departures(study, name, sizes, tokenizers)) for name in study.studies
        },
        reordered=list(map(reordering_example, samples.reordering)),
        detected=list(map(wrd_example, samples.wrd[:1])),
        stages=list(provenance.stages(folder / "benchmarks")),
        versions=provenance.versions(folder / "logs"),
        config=json.dumps(dataclasses.asdict(study), ensure_ascii=False, indent=2),
    )
    write_lines(output, [page])
