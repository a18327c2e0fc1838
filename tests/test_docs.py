import doctest
import importlib
import re
import runpy
from xml.etree import ElementTree

import pytest

import wordorder
from runs import ROOT
from wordorder.metrics import literalness
from wordorder.util.files import write_lines

PAGES = runpy.run_path(str(ROOT / "docs" / "generate.py"))["PAGES"]


@pytest.mark.parametrize("page", PAGES)
def test_generated_pages_are_up_to_date(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    assert text == "".join(f"{line}\n" for line in PAGES[page]()), "run `make docs`"


def test_every_link_between_pages_leads_somewhere():
    pages = [ROOT / "README.md", ROOT / "results" / "README.md", *ROOT.glob("docs/*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []


@pytest.mark.parametrize("module", ["align.il", "metrics.scoring", "probe.moves"])
def test_the_examples_in_docstrings_hold(module):
    failed, tried = doctest.testmod(importlib.import_module(f"wordorder.{module}"))
    assert tried
    assert not failed


def blocks(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)


@pytest.mark.parametrize("real", [False, pytest.param(True, marks=pytest.mark.labse)])
@pytest.mark.parametrize("page", ["README.md", "docs/analysis.md"])
def test_the_python_examples_run(page, real, tmp_path, monkeypatch):
    """Without the real encoder, an aligner that links along the diagonal stands in."""
    monkeypatch.chdir(tmp_path)
    write_lines("source.en", ["I read the book.", "She has left."])
    write_lines("human.de", ["Ich habe das Buch gelesen.", "Sie ist weg."])
    if not real:
        links = "([(i, i) for i in range(min(map(len, pair)))] for pair in pairs)"
        write_lines("mine.py", [f"def align(pairs, settings, workers): return {links}"])
        aligner = wordorder.load_aligner("./mine.py")
        monkeypatch.setattr("wordorder.api.aligning.load_aligner", lambda: aligner)
    (code,) = blocks(page)
    exec(code, names := {})
    pair = names["aligner"].align("I <read> it.", "Ich las es.", languages=("en", "de"))
    drawn = ElementTree.fromstring(pair._repr_svg_())
    assert [each.text for each in drawn.findall("{*}text")] == pair.source + pair.target
    assert len(drawn.findall("{*}line")) == len(pair.links) > 0


def test_the_architectures_new_metric_reaches_the_tables_from_its_one_file():
    (code,) = blocks("docs/architecture.md")
    try:
        exec(code, dict(vars(literalness)))
        result = wordorder.analyse(["a b"], ["x y z w"], links=[["0-0"]], resamples=1)
        assert [row["value"] for row in result if row["metric"] == "utw"] == [75]
        assert result.sentences[0]["utw"] == 75
    finally:
        del literalness.ANALYSED["utw"]


def test_every_link_to_a_heading_finds_it():
    for page in [ROOT / "README.md", ROOT / "results" / "README.md", *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text()):
            titles = re.findall(r"^#+ (.*)", (page.parent / (name or page.name)).read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
