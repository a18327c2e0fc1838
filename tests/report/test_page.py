import html
import re
from contextlib import chdir

import pytest

from wordorder.paths import Paths
from wordorder.report.contents import figure_titles, table_titles
from wordorder.report.page import page_text
from wordorder.report.tables import TABLES
from wordorder.util.files import write_json, write_lines


def render(results, folder):
    """Write the files that the examples come from, and fill the page."""
    paths, study = Paths(results.study), results.study
    with chdir(folder):
        for text in paths.text, paths.raw_text:
            write_lines(text("en-de", "test", "en"), ["a b", "c"])
            write_lines(text("en-de", "test", "de"), ["<script> y", "z"])
        write_lines(paths.links("en-de", "test"), ["0-1 1-0", "0-0"])
        write_lines(paths.il("en-de", "test", "de"), ["y <script>", "z"])
        write_lines(paths.instances("test", "x"), ["b a"])
        write_lines(paths.instances("test", "y"), ["1 0"])
        for kind, system in results.systems("reordering", "smt"):
            predictions = paths.predictions(paths.model(kind, "en-de", "de", system, 1))
            write_lines(f"{predictions}/test.txt", ["<script> y", "z"])
            write_lines(f"{predictions}/test.detok.txt", ["<b>", ""])
        detector = paths.predictions(paths.model("probing", "en-de", "en", "rnn/wrd", 1))
        shown = {"line": 1, "insert": [0.25, 0.75], "original": [0.5, 0.5]}
        write_json(f"{detector}/test.json", shown)
        tables = {name: TABLES[name](results) for name in table_titles(study)}
        return page_text(results, tables, dict.fromkeys(figure_titles(study), ""), folder)


def test_the_page_names_its_test_sets_systems_and_examples(whole, tmp_path):
    page = render(whole(name="<script>"), tmp_path)
    text = " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())
    assert page.count("<script") == 1  # the page's own
    assert "en-de/test : 90 sentences held out" in text
    assert "en-de/news : 90 sentences from news.src and news.ref" in text
    assert "line 1 of en-de/test a b reference <script> y lexicalized <b> monotone <b>" in text
    assert "my-llm an outside system" in text
    assert "Its encoder is rnn, trained to find the move" in text
    assert "The training text has 12 of the 90 sentences of en-de/news" in text
    assert "Tokenisers: moses for en, moses for de." in text
    assert not re.search(r"Undecided|Kannada:|\b[RP]\b", text)


@pytest.mark.parametrize("kept", ["reordering", "smt", "probing"])
def test_a_study_alone_has_only_its_own_section(whole, tmp_path, kept):
    absent = dict.fromkeys({"reordering", "smt", "probing"} - {kept})
    page = render(whole(**absent), tmp_path)
    assert re.findall('<section id="(reordering|smt|probing)"', page) == [kept]


def test_gold_links_get_a_section_and_a_finding(whole, tmp_path):
    assert "AER" not in render(whole(), tmp_path)
    corpus = vars(whole().study.corpora["en-de"]) | {"gold": {"files": ["a", "b"], "links": "c"}}
    page = render(whole(corpora={"en-de": corpus}), tmp_path)
    assert '<section id="alignment">' in page
    assert "the aligner eflomal has an AER of 40.0" in " ".join(page.split())
