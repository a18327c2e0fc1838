"""Links and tables in the forms in which other tools write them."""

import json

import pytest

import wordorder
from wordorder.align.reading import read_gold
from wordorder.cli.main import main
from wordorder.config.sections import Gold
from wordorder.util.files import write_lines

SOURCE, TARGET = ["I slept yesterday .", "we ate"], ["gestern schlief ich .", "wir aßen"]
LINKS = ["0-2 1-1 2-0 3-3", "0-0 1-1"]
FORMS = {
    "NAACL": [
        "0001 1 3 S",
        "0001 2 2",
        "0001 3 1 S 0.9",
        "0001 4 4 S",
        "0001 0 2 S",
        "0001 1 2 P",
        "0002 1 1 S",
        "0002 2 2 S",
    ],
    "GIZA": [
        "# Sentence pair (1) source length 4",
        TARGET[0],
        "NULL ({ }) I ({ 3 }) slept ({ 2 }) yesterday ({ 1 }) . ({ 4 })",
        "# Sentence pair (2) source length 2",
        TARGET[1],
        "NULL ({ }) we ({ 1 }) ate ({ 2 })",
    ],
    "ids": [f"{n}\t{line}" for n, line in enumerate(LINKS)],
    "XL-WA": list(map("\t".join, zip(SOURCE, TARGET, LINKS, strict=True))),
    "Marian": list(map(" ||| ".join, zip(TARGET, LINKS, strict=True))),
    "scores": [line.replace(" ", ":0.9 ") + ":1e-2" for line in LINKS],
    "tabs": [line.replace(" ", "\t") for line in LINKS],
}


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0, **files):
        for name, lines in ({"s": SOURCE, "t": TARGET, "links": LINKS} | files).items():
            write_lines(name, lines)
        assert main(line.split()) == status
        return capsys.readouterr()[bool(status)]

    return run


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("line", ["il s t links", "aer links plain", "analyse s t --links links"])
def test_every_command_reads_every_form_of_links(command, line, form):
    assert command(line, plain=LINKS) == command(line, links=FORMS[form])
    assert next(read_gold(Gold(["s", "t"], "links")))[2].sure == {(0, 2), (1, 1), (2, 0), (3, 3)}


def test_links_that_are_all_possible_are_refused_until_they_count(command):
    line, possible = "analyse s t --links links", [each.replace("-", "p") for each in LINKS]
    assert "--possible" in command(line, 1, links=possible)
    assert command(f"{line} --possible", links=possible) == command(line)


@pytest.mark.parametrize("line", ["il s t links", "analyse s t --json --links links"])
def test_links_that_count_the_words_between_spaces_need_tokenized(command, line):
    files = {"s": ["Yes, I have read it."], "t": ["Ja, ich habe es gelesen."]}
    line += " --languages en de"
    assert "--tokenized" in command(line, 1, **files, links=["0-0 1-1 2-2 3-4 4-3"])
    found = command(f"{line} --tokenized", **files, links=["0-0 1-1 2-2 3-4 4-3"])
    assert found == "Ja, ich habe gelesen. es\n" or '"nm", "value": 8.0' in found
    assert command(line, **files, links=["0-0 1-1 2-2 3-3 4-5 5-4 6-6"])


@pytest.mark.parametrize("form", ["{n}\t{line}", "{source} ||| {line}", "{line} ||| 0-0 1-1"])
def test_ids_and_bars_are_no_words(command, form):
    lines = [form.format(n=n, line=TARGET[n], source=SOURCE[n]) for n in range(2)]
    line, column = "analyse s t --links links", 1 if form.startswith("{line}") else 2
    assert "has fields" in command(line, 1, t=lines)
    assert command(f"{line} --column {column}", t=lines) == command(line)
    with pytest.raises(wordorder.errors.UserError, match="has fields"):
        wordorder.analyse(SOURCE, lines, links=[LINKS])


def test_json_lines_are_read_where_there_is_no_choice_and_otherwise_by_column(command):
    line = "analyse s t --links links --languages en de --tokenized"
    outputs = [json.dumps({"doc_id": f"a_{n}", "hypothesis": TARGET[n]}) for n in range(2)]
    assert command(line, t=outputs) == command(line)
    records = [{"en": SOURCE[n], "de": "Das ist es .", "prediction": TARGET[n]} for n in range(2)]
    both = {name: list(map(json.dumps, records)) for name in "st"}
    error = command(line, 1, **both)
    assert all(word in error for word in ("prediction", "de", "--column"))
    assert command(f"{line} --column prediction", **both) == command(line)


@pytest.mark.parametrize(
    ("code", "text", "links", "expected"),
    [("zh", "所有人类", "0-1 1-0", "人类 所有"), ("th", "ฉันกินข้าว", "0-0 1-2 2-1", "ฉัน ข้าว กิน")],
)
def test_scripts_without_spaces_are_cut_into_words(command, code, text, links, expected):
    found = command(f"il s t links --languages en {code}", s=["a b c"], t=[text], links=[links])
    assert found == f"{expected}\n"
