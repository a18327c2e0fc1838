"""The default aligner with the real encoder. `make test-aligner` runs these."""

import itertools

import pytest

import wordorder
from wordorder.util.files import read_lines

pytestmark = pytest.mark.labse


@pytest.fixture(scope="module")
def aligner():
    return wordorder.load_aligner()


@pytest.mark.parametrize(
    ("target", "code", "expected"),
    [
        ("少年はその本を読んだ。", "ja", {("boy", "少年"), ("book", "本"), ("read", "読ん")}),
        ("Der Junge hat das Buch gelesen.", "de", {("book", "Buch"), ("read", "gelesen")}),
        ("ልጁ መጽሐፉን አነበበ።", "am", {("boy", "ልጁ"), ("book", "መጽሐፉን"), ("read", "አነበበ")}),
    ],
)
def test_it_finds_words_that_have_moved(aligner, target, code, expected):
    source, target, links = aligner.align("The boy read the book.", target, languages=("en", code))
    assert expected <= {(source[i], target[j]) for i, j in links}
    assert len(links) <= len(source) + len(target)


def test_estonian_which_it_has_not_seen_by_sentence_and_by_paragraph(aligner, shared):
    folder = shared / "reference/gold/en-et"
    sources, targets, gold = (list(read_lines(folder / name)) for name in ("src", "tgt", "links"))
    by_sentence = wordorder.aer(gold, wordorder.align_lines(sources, targets, aligner))["aer"]
    assert by_sentence <= 13

    def starts(lines):
        return itertools.accumulate((len(line.split()) for line in lines), initial=0)

    paragraphs = []
    for first in range(0, len(gold), 40):
        ours, theirs, own = (lines[first : first + 40] for lines in (sources, targets, gold))
        links = [
            (left + int(i), right + int(j))
            for line, left, right in zip(own, starts(ours), starts(theirs), strict=False)
            for i, j in (link.split("-") for link in line.split())
        ]
        paragraphs.append((" ".join(ours), " ".join(theirs), links))
    sources, targets, gold = zip(*paragraphs, strict=True)
    by_paragraph = wordorder.aer(gold, wordorder.align_lines(sources, targets, aligner))["aer"]
    print(f"AER {by_sentence:.1f} by sentence, and {by_paragraph:.1f} with 40 to a line")
    assert by_paragraph <= by_sentence + 3
