import dataclasses
import html
import json
import re

import pytest

from wordorder.config.types import structure
from wordorder.report.contents import figure_titles
from wordorder.report.page import write_page
from wordorder.report.showcase import Samples, TextSample, WrdSample
from wordorder.util.files import write_json, write_lines


@pytest.fixture
def samples(tmp_path):
    def file(name, *lines):
        write_lines(tmp_path / name, lines)
        return str(tmp_path / name)

    def detector(system):
        shown = {"line": 1, "insert": [0.25, 0.75], "original": [0.5, 0.5]}
        write_json(tmp_path / system / "test.json", shown)
        label = {"corpus": "en-de", "system": system, "condition": "wrd", "seed": 1}
        return WrdSample(
            label, file("test.x", "b a"), file("test.y", "1 0"), str(tmp_path / system)
        )

    source, target = file("source", "a b", "c"), file("target", "<script> y", "z")
    links, il = file("links", "0-1 1-0", "0-0"), file("il", "y <script>", "z")
    return Samples(
        [TextSample("en-de", "de", source, target, {"pointer": target}, links, False, il)],
        [TextSample("en-de", "de", source, target, {"monotone": file("out", "<b>", "")})],
        [detector("san"), detector("rnn"), detector("conv")],
    )


def render(results, samples, folder):
    figures = [folder / f"{name}.svg" for name in figure_titles(results.study)]
    for path in figures:
        write_lines(path, ["<svg/>"])
    write_page(results, figures, folder / "report.html", samples)
    return (folder / "report.html").read_text(encoding="utf-8")


def test_the_page_names_its_test_sets_systems_and_examples(whole, samples, tmp_path):
    page = render(whole(name="<script>"), samples, tmp_path)
    text = " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())
    assert page.count("<script") == 1  # the page's own
    assert "en-de/test : 90 sentences held out" in text
    assert "en-de/news : 90 sentences from news.src and news.ref" in text
    assert "line 1 of en-de/test a b reference <script> y monotone <b>" in text
    assert "my-llm an outside system" in text
    assert "Its encoder is rnn, trained to find the move" in text
    assert "The training text has 12 of the 90 sentences of en-de/news" in text
    assert "Tokenisers: moses for en, moses for de." in text
    assert not re.search(r"Undecided|Kannada:|\b[RP]\b", text)


@pytest.mark.parametrize("kept", ["reordering", "smt", "probing"])
def test_a_study_alone_has_only_its_own_section(whole, tmp_path, kept):
    absent = dict.fromkeys({"reordering", "smt", "probing"} - {kept})
    page = render(whole(**absent), Samples(), tmp_path)
    assert re.findall('<section id="(reordering|smt|probing)"', page) == [kept]


def test_gold_links_get_a_section_and_a_finding(whole, tmp_path):
    assert "AER" not in render(whole(), Samples(), tmp_path)
    corpus = vars(whole().study.corpora["en-de"]) | {"gold": {"files": ["a", "b"], "links": "c"}}
    page = render(whole(corpora={"en-de": corpus}), Samples(), tmp_path)
    assert '<section id="alignment">' in page
    assert "the aligner eflomal has an AER of 40.0" in " ".join(page.split())


def test_samples_travel_as_json(samples):
    assert structure(Samples, json.loads(json.dumps(dataclasses.asdict(samples)))) == samples
