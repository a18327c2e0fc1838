"""The default aligner with the real encoder. `make test-aligner` runs these."""

import pytest

import wordorder
from toys import paragraphs
from wordorder.errors import UserError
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

    sources, targets, gold = paragraphs(sources, targets, gold, 40)
    by_paragraph = wordorder.aer(gold, wordorder.align_lines(sources, targets, aligner))["aer"]
    print(f"AER {by_sentence:.1f} by sentence, and {by_paragraph:.1f} with 40 to a line")
    assert by_paragraph <= by_sentence + 3


ENGLISH = [
    "The farmer has sold his old tractor to a neighbour.",
    "Tomorrow we will visit the museum in the city.",
    "She said that the train had already left.",
    "I cannot find my glasses anywhere.",
    "The children want to build a snowman in the garden.",
    "After the storm, the road was closed for three days.",
    "Have you ever eaten fresh oysters?",
    "My brother must repair the roof before winter.",
    "The committee has rejected the proposal again.",
    "We did not know that the shop opens at nine.",
    "He bought flowers because his mother was ill.",
    "Nobody could explain why the lights went out.",
]
GERMAN = [
    "Der Bauer hat seinen alten Traktor an einen Nachbarn verkauft.",
    "Morgen werden wir das Museum in der Stadt besuchen.",
    "Sie sagte, dass der Zug schon abgefahren war.",
    "Ich kann meine Brille nirgends finden.",
    "Die Kinder wollen im Garten einen Schneemann bauen.",
    "Nach dem Sturm war die Straße drei Tage lang gesperrt.",
    "Hast du jemals frische Austern gegessen?",
    "Mein Bruder muss vor dem Winter das Dach reparieren.",
    "Der Ausschuss hat den Vorschlag erneut abgelehnt.",
    "Wir wussten nicht, dass der Laden um neun öffnet.",
    "Er kaufte Blumen, weil seine Mutter krank war.",
    "Niemand konnte erklären, warum das Licht ausging.",
]


def analysed(aligner, lines):
    result = wordorder.analyse(ENGLISH, GERMAN, lines, languages=("en", "de"), model=aligner)
    assert {row["delta"] for row in result if row["baseline"]} == {0}
    return result


@pytest.mark.parametrize(
    "form",
    [
        "Here is the German translation: {}",
        "{n}. {}",
        "<think> </think> {}",
        '"{}"',
        "„{}“",
        "**{}**",
    ],
)
def test_what_a_language_model_puts_around_every_line_changes_no_figure(aligner, form):
    result = analysed(aligner, [form.format(line, n=n) for n, line in enumerate(GERMAN, 1)])
    assert result[0]["n"] == 12
    assert "taken off" in result.remarks[0]


@pytest.mark.parametrize(
    "other", [ENGLISH, ["I'm sorry, I cannot translate that."] * 12, ["Das weiß ich nicht."] * 12]
)
def test_lines_that_are_no_translation_are_left_out(aligner, other):
    result = analysed(aligner, [other[n] if n % 3 == 1 else GERMAN[n] for n in range(12)])
    assert "on 4 of 12 lines, first on line 2" in result.remarks[0]


@pytest.mark.parametrize("line", [1, 6])
def test_files_that_part_are_refused_with_the_line(aligner, line):
    shifted = [*GERMAN[: line - 1], "Gerne, hier sind die Sätze:", *GERMAN[line - 1 : -1]]
    with pytest.raises(UserError, match=f"From line {line} on"):
        analysed(aligner, shifted)
