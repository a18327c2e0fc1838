"""Both pages, as a browser shows and prints them."""

import io
import re
import shutil
from collections import Counter

import pytest
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader

import wordorder
from toys import treebank, verb_last

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
ARABIC = ("ال", "رجل", "يرى", "هذا", "</script><b>")


@pytest.fixture(scope="session")
def analysis(tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysis")
    texts = [verb_last(40, moved, ARABIC) for moved in (0, 25, 5)]
    lines, links = zip(*texts, strict=True)
    lines[1][30], links[1][30] = " ".join(["كلمة"] * 80), "0-0 1-79 2-40"
    named = dict(zip(["same", "last", "few"], lines, strict=True))
    given = {"languages": ["en", "ar"], "tokenized": True, "resamples": 200}
    wordorder.analyse(treebank(40), named, links=links, output=folder, **given)
    return folder / "report.html"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


@pytest.fixture(params=["analysis", pytest.param("study", marks=pytest.mark.workflow)])
def either(request, page):
    made = request.getfixturevalue(request.param)
    page.goto((path := made.results / "report.html" if request.param == "study" else made).as_uri())
    return path


@pytest.fixture
def sentences(page, analysis):
    page.goto(analysis.as_uri())
    page.wait_for_timeout(100)
    return page.locator("article")


def numbers(text):
    return Counter(re.findall(r"\d+\.\d+", text))


def test_every_cell_and_drawing_survives_printing(page, either):
    cells = page.eval_on_selector_all("td", "cells => cells.map(c => c.innerHTML).join(' ')")
    cells = re.sub("<[^>]*>", " ", cells)
    paper = PdfReader(io.BytesIO(page.pdf(format="A4")))
    assert not numbers(cells) - numbers(" ".join(sheet.extract_text() for sheet in paper.pages))
    page.set_viewport_size({"width": 688, "height": 1000})
    page.emulate_media(media="print")
    page.wait_for_function("!document.querySelector('details:not([open])')")
    edges = "all => all.map(each => each.getBoundingClientRect().right)"
    assert max(page.eval_on_selector_all("td, img, svg", edges)) <= 689


def test_a_phone_shows_what_is_cut_and_keeps_the_header_and_the_navigation(page, either):
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_selector(".cut")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    boxes = "all => all.map(b => (b.scrollWidth > b.clientWidth + 1) == b.matches('.cut'))"
    assert all(page.eval_on_selector_all(".scroll:not(details *)", boxes))
    assert all(page.eval_on_selector_all("img", "all => all.map(i => i.width == i.naturalWidth)"))
    box = page.locator(".cut:has(.scores)").first
    box.evaluate("box => box.scrollLeft = 200")
    assert (
        box.locator("th").first.bounding_box()["x"] == box.locator("td").first.bounding_box()["x"]
    )
    page.evaluate("scrollTo(0, 3000)")
    expect(page.locator("nav")).to_be_in_viewport()


def test_each_table_and_plot_leads_to_its_exports(page, either):
    links = page.eval_on_selector_all(".exports a", "all => all.map(a => a.getAttribute('href'))")
    assert all((either.parent / link).stat().st_size for link in links)
    kinds = Counter(link.rpartition(".")[2] for link in links)
    assert kinds["tex"] == page.locator("table.scores").count()
    assert kinds["pdf"] == kinds["svg"] == page.locator("img").count()


def test_the_answer_is_on_the_first_screen_also_in_the_dark(page, either):
    page.emulate_media(color_scheme="dark")
    for answer in page.locator(".answer").all():
        expect(answer).to_be_in_viewport(ratio=1)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 27)"


@pytest.mark.parametrize(("query", "line"), [("OWNER17 sees", 18), ("رجل33", 34), ("7", 7)])
def test_a_sentence_is_found_by_a_phrase_or_its_number(page, sentences, query, line):
    page.fill("[name=search]", query)
    expect(sentences.first).to_have_id(f"line-{line}")


def test_a_sentence_has_an_address_and_names_its_rows(page, analysis):
    page.goto(f"{analysis.as_uri()}#line-40")
    expect(found := page.locator("#line-40")).to_be_in_viewport()
    assert found.locator(".name").all_text_contents() == ["same", "source", "few"]
    assert found.locator("[lang=ar][direction=rtl]").count() == 2
    assert ARABIC[-1] in found.locator("text").all_text_contents()


def test_back_and_another_width_keep_the_menus_and_the_list_together(page, sentences):
    page.select_option("[name=lower]", "last")
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("[name=lower]")).to_have_value("last")
    expect(sentences.first.locator(".name").last).to_have_text("last")
    page.click("#more")
    expect(sentences.nth(10)).to_be_focused()
    page.set_viewport_size({"width": 390, "height": 800})
    expect(sentences).to_have_count(20)


def test_the_keyboard_marks_a_words_links_and_partners(page, sentences):
    sentences.first.locator("a").focus()
    for key in "Tab", "ArrowRight", "ArrowRight":
        page.keyboard.press(key)
    assert page.locator("text.active").all_text_contents() == ["يرى", "sees", "يرى"]
    assert page.locator("line.active").count() == 2


def test_a_constructions_examples_have_its_two_words_marked(page, sentences):
    page.select_option("[name=relation]", "swap-obj")
    expect(sentences).to_have_count(5)
    assert sentences.first.locator(".source .marked").all_text_contents() == ["sees", "fox"]


def test_a_source_word_is_marked_if_either_translation_leaves_it_unlinked(page, sentences):
    page.select_option("[name=lower]", "last")
    page.fill("[name=search]", "owner30")
    assert sentences.first.locator(".source .unlinked").all_text_contents() == ["the", "fox"]
