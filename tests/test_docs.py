import doctest
import importlib
import re
import runpy

import pytest

from runs import ROOT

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
