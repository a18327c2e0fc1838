"""A study's report: gather what its templates show."""

import base64
from collections.abc import Sequence
from pathlib import Path

from wordorder.report import claims, provenance, schemes, showcase
from wordorder.report.analysis import analysed
from wordorder.report.comparisons import comparisons
from wordorder.report.config_text import config_text
from wordorder.report.contents import figure_titles, table_titles
from wordorder.report.render import render
from wordorder.report.results import SMALLEST_BIN, Results
from wordorder.report.samples import Samples
from wordorder.report.tables import TABLES, paired_tests
from wordorder.text.languages import resolved
from wordorder.util.files import PathLike, write_lines


def write_page(results: Results, svg: Sequence[PathLike], page: PathLike, samples: Samples) -> None:
    study, folder = results.study, Path(page).parent
    images = {Path(path).stem: base64.b64encode(Path(path).read_bytes()).decode() for path in svg}
    codes = (code for corpus in study.corpora.values() for code in corpus.languages)
    text = render(
        "page.html",
        title=study.name,
        study=study,
        results=results,
        claims=claims,
        schemes=schemes,
        comparisons=comparisons,
        analysed=analysed(results),
        paired_tests=paired_tests,
        smallest_bin=SMALLEST_BIN,
        sizes={row["corpus"]: row["train"] for row in results["corpus"].where(text="corpus")},
        tokenizers={code: resolved(study.language(code)).tokenizer for code in codes},
        tables={
            name: (title, TABLES[name](results)) for name, title in table_titles(study).items()
        },
        figures={name: (title, images[name]) for name, title in figure_titles(study).items()},
        reordered=list(map(showcase.reordering_example, samples.reordering)),
        translated=list(map(showcase.translation_example, samples.translation)),
        detected=samples.wrd and showcase.wrd_example(results, samples.wrd),
        stages=list(provenance.stages(folder / "benchmarks")),
        versions=provenance.versions(folder / "logs"),
        config=config_text(study),
    )
    write_lines(page, [text])
