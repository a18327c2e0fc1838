import html
import itertools
import re

import pytest

from wordorder.config.sections import Study
from wordorder.config.types import structure
from wordorder.metrics.labels import FOUND, LABEL
from wordorder.report import papers
from wordorder.report.comparisons import comparisons
from wordorder.report.contents import figure_titles
from wordorder.report.render import render
from wordorder.report.results import Results, Rows

TEXT_METRICS = {"bleu": 1, "sacrebleu": 0.9, "ribes": 0.02, "ter": 2, "chrf": 1.5, "shifts": 30}
WRD_METRICS = dict.fromkeys(["insert", "original", "both", "both_lenient"], 1)
ENCODERS = {"rnn": 30, "san": 20, "conv": 10}
OUTSIDE = [
    {"name": "my-llm", "study": study, "testset": testset, "language": "de", "file": "llm.de"}
    for study, testset in [("smt", "en-de/news"), ("probing", "en-de/test")]
]


def make_study(
    pair="en-de", train=({"files": ["a", "b"]},), encoders=("rnn", "san", "disan"), **more
):
    corpus = {"languages": pair.split("-"), "train": list(train)}
    corpus["tests"] = {"news": [{"files": ["news.src", "news.ref"]}]}
    probing = {"corpora": [pair], "language": "en", "conditions": ["wrd", "nmt"]}
    probing |= {"instances": {"train": 9, "dev": 9, "test": 9}, "encoders": list(encoders)}
    data = {"name": "a", "corpora": {pair: corpus}, "models": {}, "text": {"merges": 9}}
    data |= {"reordering": {"corpora": [pair]}, "smt": {"corpora": [pair]}, "probing": probing}
    return structure(Study, data | more)


def make_results(study=None, **tables):
    """Complete tables of partial rows. An interval reaches 1 to each side, unless it is given."""
    study = study or make_study()
    (corpus,) = study.corpora
    usual = dict.fromkeys(LABEL, "") | {"corpus": corpus, "testset": f"{corpus}/test"}

    def complete(row):
        value = row.get("value", row.get("delta", 0))
        cells = usual | {"metric": FOUND, "low": value - 1, "high": value + 1, "n": 90} | row
        if "delta" in row:
            cells.setdefault("p", 0.01 if cells["low"] * cells["high"] > 0 else 0.5)
        return {key: str(cell) for key, cell in cells.items()}

    return Results(study, {k.replace("_", "-"): Rows(map(complete, v)) for k, v in tables.items()})


def _scored(label, systems, sets, metrics):
    """Return scores and tests against the first system. Scores are 5 lower on `news`."""
    scores, tests, baseline = [], [], next(iter(systems))
    for part, (system, level), (metric, unit) in itertools.product(
        sets, systems.items(), metrics.items()
    ):
        row = label | {"system": system, "testset": f"{label['corpus']}/{part}", "metric": metric}
        value, delta = unit * (level - 5 * (part == "news")), unit * (level - systems[baseline])
        scores.append(row | {"value": value, "low": value - unit, "high": value + unit})
        if system != baseline:
            ends = {"low": delta - unit, "high": delta + unit}
            tests.append(row | {"baseline": baseline, "delta": delta} | ends)
    return scores, tests


def _tables(study):
    (corpus,) = study.corpora
    target, sets = corpus.removeprefix("en-"), ["dev", "test", "news"]
    label = {"corpus": corpus, "source": "en", "target": target, "seed": 1}
    tables = {}
    for name, own, systems in [
        ("reordering", {"study": "reordering", "source": target}, {"il": 20, "pointer": 45}),
        ("smt", {"study": "smt"}, {"lexicalized": 20, "monotone": 15, "monotone+pointer": 24}),
        ("translation", {"study": "probing", "condition": "nmt"}, ENCODERS),
    ]:
        outside = {o.name: o.testset for o in study.outputs if o.study == own["study"]}
        scores, tests = _scored(
            label | own,
            systems | dict.fromkeys(outside, 40),
            sets[:2] if name == "reordering" else sets,
            TEXT_METRICS,
        )
        for kind, rows in ("scores", scores), ("tests", tests):
            tables[f"{name}_{kind}"] = [
                row | ({"seed": ""} if kind == "scores" and row["system"] in outside else {})
                for row in rows
                if outside.get(row["system"], row["testset"]) == row["testset"]
            ]
    linked = label | {"study": "alignment", "seed": ""}
    rates = dict.fromkeys(["aer", "precision", "recall"], 1)
    tables["alignment_scores"] = _scored(linked, {"eflomal": 40}, ["gold"], rates)[0]
    tables["alignment_tests"] = []
    for side in linked, linked | {"source": target, "target": "en"}:
        scores, tests = _scored(side, {"human": 35, "eflomal": 40}, ["gold"], {"ribes": 0.02})
        tables["alignment_scores"] += scores
        tables["alignment_tests"] += tests
    label |= {"study": "probing", "target": "en"}
    tables["wrd_scores"] = [
        row
        for condition, systems in [("", {"chance": 7}), ("wrd", ENCODERS), ("nmt", ENCODERS)]
        for row in _scored(label | {"condition": condition}, systems, sets, WRD_METRICS)[0]
    ]
    counts = {"corpus": corpus, "overlap_kept": "", "in_training": "", "kept": 90, "train": ""}
    tables["corpus"] = [
        counts | {"text": "corpus", "train": 5000},
        counts | {"text": "test news", "in_training": 12},
    ]
    tables["il"] = [{"split": "test", "language": target, "words": 100, "tied": 9, "unlinked": 4}]
    return tables


@pytest.fixture
def study():
    return make_study


@pytest.fixture
def results():
    return make_results


@pytest.fixture
def whole():
    """Make the results of all three studies, with a named test set and outside systems."""

    def make(outputs=OUTSIDE, **settings):
        made = make_study(encoders=["rnn", "san", "./conv.py"], outputs=outputs, **settings)
        return make_results(made, **_tables(made))

    return make


def plain(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


@pytest.fixture
def summary():
    """Render the page's opening. Give its `cautions`, and each topic's task and findings."""

    def read(results):
        given = {"comparisons": comparisons, "papers": papers}
        study, figures = results.study, figure_titles(results.study)
        page = render("summary.html", study=study, results=results, figures=figures, **given)
        cautions, *topics = re.split("<h3>", page)
        return {"cautions": plain(cautions)} | {
            title: list(map(plain, rest.split("<li>")))
            for title, rest in (topic.split("</h3>") for topic in topics)
        }

    return read


@pytest.fixture
def reading():
    """Give the line under a figure."""
    from wordorder.report.render import _close_up, jinja_environment

    def read(figure, results):
        source = '{% from "readings.html" import reading with context %}{{ reading(name) }}'
        given = {"name": figure, "results": results, "papers": papers}
        return plain(_close_up(jinja_environment().from_string(source).render(given) + " "))

    return read
