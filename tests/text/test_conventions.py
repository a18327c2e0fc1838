"""Words stay whole, and output follows the conventions of its training text."""

import lzma

import pytest

from wordorder import detokenize, tokenize
from wordorder.config.sections import Language
from wordorder.text.pipeline import Pipeline, save_pipeline, write_conventions
from wordorder.text.tokenise import make_tokeniser
from wordorder.text.truecase import Truecaser
from wordorder.util.files import read_json, write_json, write_lines

CURLY = "L’eau qu’il boit n’est pas froide."


def round_trip(line, code, like=None):
    return detokenize(tokenize([line], code), code, like)[0]


@pytest.mark.parametrize(
    ("code", "line", "token"),
    [
        ("en", "See https://example.org/Docs?id=7 now.", "https://example.org/Docs?id=7"),
        ("en", "It (www.a.org/b_(c)) is down.", "www.a.org/b_(c)"),
        ("en", "Write to Ann.Lee+x@a.co.uk.", "Ann.Lee+x@a.co.uk"),
        ("en", "@ann's post, in C #", "@ann"),
        ("de", "#metoo: nichts.", "#metoo"),
        ("is", "Jón og @Notandi", "@Notandi"),
        ("hi", "देखें bit.ly/Ab-c, अभी", "bit.ly/Ab-c"),
        ("ja", "これはhttps://a.org/B?c=1です。", "https://a.org/B?c=1"),
        ("zh", "见a.b@c.org。", "a.b@c.org"),
        ("fi", "USA:n rajalla 2:lla", "USA:n"),
        ("sv", "EU:s nya", "EU:s"),
        ("de", "Die Lehrer*innen", "Lehrer*innen"),
        ("he", "צ'יפס", "צ'יפס"),
        ("he", 'של צה"ל', 'צה"ל'),
        ("uz", "Bu go‘zal", "go‘zal"),
        ("uk", "Моя сім'я", "сім'я"),
        ("tr", "Türkiye'de 2'nci", "Türkiye'de"),
        ("fr", "L'eau", "L'"),
        ("en", "I didn't", "'t"),
        ("de", "3. Mai: nichts geschah.", "nichts"),
        ("fr", "« Bonjour ! » dit-il", "dit-il"),
    ],
)
def test_a_token_stays_whole_and_its_line_comes_back(code, line, token):
    assert token in tokenize([line], code)[0].split()
    assert round_trip(line, code) == line


def test_an_address_keeps_its_case_under_the_truecaser():
    language = Language(code="en", repair=True)
    truecase = Truecaser.learn([["see", "#metoo", "a.org/b", "the"]] * 3, language)
    assert truecase(["#MeToo", ".", "a.org/B", "THE"]) == ["#MeToo", ".", "a.org/B", "the"]


@pytest.mark.parametrize(
    ("code", "like", "line"),
    [
        ("fr", "C’est l’été : bien !", CURLY),
        ("fr", "Quoi? «Oui»: non!", "Où? «Ici»: là!"),
        ("uk", "Моє ім’я", "Моя сім’я"),
        ("de", "Nur 5 % davon.", "Fast 70 % mehr."),
        ("en", "It’s Ann’s.", "He said 'don’t go' to the dogs’ owner."),
    ],
)
def test_a_line_follows_the_conventions_of_the_text(code, like, line):
    assert round_trip(line, code, [like] * 3) == line != round_trip(line, code)


def test_a_colon_is_followed_by_a_capital_only_where_the_text_mostly_has_one():
    tokens = ["er sagte : das war gut ."]
    for after, expected in ("Das", "Das"), ("das", "das"):
        like = [f"Sie rief: {after} ist es, das Haus.", "Kurz: Hunde."] * 3
        assert detokenize(tokens, "de", like) == [f"Er sagte: {expected} war gut."]


def test_a_folder_keeps_its_conventions_and_an_earlier_one_its_tokens(tmp_path):
    language = Language(code="fr", repair=True)
    raw, held_out = [CURLY] * 3, ["C'est d'ici qu'on l'a."] * 9
    files = {"raw": raw + held_out, "rows": tokenize(raw + held_out, "fr"), "cases": []}
    for name, lines in (files | {"dev": tokenize(held_out, "fr")}).items():
        write_lines(tmp_path / name, lines)
    read, folder = [tmp_path / "raw", tmp_path / "rows"], tmp_path / "text"
    write_conventions(read, [None, tmp_path / "dev"], 0, language, tmp_path / "habits")
    save_pipeline(folder, language, tmp_path / "cases", None, tmp_path / "habits")
    pipeline = Pipeline.load(folder)
    assert pipeline.sentence(pipeline.words(CURLY)) == CURLY

    settings = read_json(folder / "pipeline.json")
    del settings["revision"], settings["habits"]
    write_json(folder / "pipeline.json", settings)
    earlier = Pipeline.load(folder)
    assert earlier.words("@Ann USA:n") == ["@", "Ann", "USA", ":", "n"]
    assert earlier.sentence(["l'", "eau", ":", "«", "oui", "»", "?"]) == "L'eau : « Oui » ?"


def test_without_repairs_the_papers_tokens_stay():
    tokens = make_tokeniser(Language(code="fi", repair=False))("USA:n @Ann")
    assert tokens == ["USA", ":", "n", "@", "Ann"]


@pytest.mark.parametrize(
    ("code", "file", "share"),
    [
        *((code, f"ntrex/{code}", 0.95) for code in ("fra", "fin", "uzb")),
        ("heb", "ntrex/heb", 0.92),
        # What the rules alone gave before there were conventions.
        ("en", "en-kn/ntrex128.en", 0.9698),
        ("kn", "en-kn/ntrex128.kn", 0.8933),
        ("de", "en-de/newstest2014.de", 0.9859),
    ],
)
def test_real_text_comes_back_unchanged(shared, code, file, share):
    with lzma.open(shared / "corpora" / f"{file}.xz", "rt", encoding="utf-8") as text:
        lines = [" ".join(line.split()) for line in text]
    back = detokenize(tokenize(lines[-497:], code), code, like=lines[:1500])
    assert sum(map(str.__eq__, back, lines[-497:])) >= share * 497
