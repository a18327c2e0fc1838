"""Render the report: one page that needs no other file and no network."""

import base64
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import jinja2

from wordorder.report import provenance, showcase
from wordorder.report.config_text import config_text
from wordorder.report.contents import figure_titles, table_titles
from wordorder.report.prose import descriptions, positions, terms
from wordorder.report.prose.cautions import cautions
from wordorder.report.prose.claims import verdict
from wordorder.report.prose.departures import departures
from wordorder.report.prose.opening import topics
from wordorder.report.results import SMALLEST_BIN, Results
from wordorder.report.samples import Samples
from wordorder.report.table import MARKS, is_published
from wordorder.report.tables import TABLES, paired_tests
from wordorder.util.files import PathLike, write_lines


def _cell(text: str) -> str:
    return f"{int(text):,}" if text.isascii() and text.isdecimal() and len(text) < 16 else text


def _reading(figure: str, results: Results) -> str:
    """Say what a figure shows: the answer to its own question, or whether the paper's holds."""
    if figure == "wrd-positions":
        return " ".join(positions.findings(results))
    return verdict(figure, results)


def _environment(folder: Path, results: Results) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        cell=_cell,
        direction=showcase.direction,
        language=descriptions.language,
        listing=terms.listing,
    )
    environment.tests.update(published=is_published)
    environment.globals.update(
        marks=MARKS,
        smallest_bin=SMALLEST_BIN,
        setting=terms.setting,
        described_sets=partial(descriptions.described_sets, results),
        described_systems=partial(descriptions.described_systems, results),
        paired_tests=partial(paired_tests, results),
    )
    return environment


def write_page(
    results: Results,
    figures: Sequence[PathLike],
    template: PathLike,
    output: PathLike,
    samples: Samples,
    tokenizers: Mapping[str, str],
) -> None:
    """Write the page. `figures` are the SVG files, and `tokenizers` has each language's."""
    study, folder = results.study, Path(output).parent
    sizes = {row["corpus"]: row["train"] for row in results["corpus"].where(text="corpus")}
    images = {
        Path(path).stem: base64.b64encode(Path(path).read_bytes()).decode() for path in figures
    }
    page = _environment(Path(template).parent, results).get_template(Path(template).name)
    text = page.render(
        study=study,
        results=results,
        sizes=sizes,
        topics=list(topics(results)),
        cautions=list(cautions(results)),
        tables={
            name: (title, TABLES[name](results)) for name, title in table_titles(study).items()
        },
        figures={
            name: (title, images[name], _reading(name, results))
            for name, title in figure_titles(study).items()
        },
        departures={
            name: list(departures(study, name, sizes, tokenizers)) for name in study.studies
        },
        reordered=list(map(showcase.reordering_example, samples.reordering)),
        translated=list(map(showcase.translation_example, samples.translation)),
        detected=samples.wrd and showcase.wrd_example(results, samples.wrd),
        stages=list(provenance.stages(folder / "benchmarks")),
        versions=provenance.versions(folder / "logs"),
        config=config_text(study),
    )
    write_lines(output, [text])
