import lzma

import pytest

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.text.tokenise import make_tokeniser
from wordorder.text.truecase import Truecaser, learn_truecaser, truecase_column
from wordorder.util.files import read_lines, read_tokens, write_lines

ENGLISH, MOSES = Language(code="en", repair=True), Language(code="en", repair=False)
TEXT = [
    "The owl saw the Bill in Paris .",
    "The bill , the bill <b> and a|b .",
    '" The end . The end',
]


@pytest.fixture
def truecaser():
    return Truecaser.learn(map(str.split, TEXT), ENGLISH)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("The owl", "the owl"),
        ("paris ! Bill saw Bill", "Paris ! bill saw Bill"),
        ('( " Bill', '( " bill'),
        ("<p> Bill", "<p> bill"),
        ("Zebras saw THE PARIS", "Zebras saw the Paris"),
        ("<B> A|B ||| | [X] <unk> </s> @@ a@@B < >", "<B> A|B ||| | [X] <unk> </s> @@ a@@B < >"),
        ("", ""),
    ],
)
def test_truecasing(line, expected, truecaser, tmp_path):
    truecaser.save(tmp_path / "model")
    assert truecaser(line.split()) == expected.split()
    assert Truecaser.load(tmp_path / "model", ENGLISH)(line.split()) == expected.split()


@pytest.mark.parametrize(
    ("code", "training", "line", "expected"),
    [
        *[("en", "see the", f"{mark} The", f"{mark} the") for mark in [*"“„«»‘¿¡「{—-•", "“ ‘"]],
        ("en", "see the", "Go . ” The", "Go . ” the"),
        ("hy", "ա նա ա Նա նա", "Ա ։ Նա", "ա ։ նա"),
        ("tr", "çok iyi ışık", "İyi . Işık", "iyi . ışık"),
        ("aze", "bu işıq", "İŞIQ", "işıq"),
    ],
)
def test_starts_and_letters_that_moses_does_not_know(code, training, line, expected):
    def truecased(repair):
        language = Language(code=code, repair=repair)
        # A capital that was seen inside a sentence is lowered only at a sentence's start.
        seen = f"{training} {training} {'The' if code == 'en' else ''}"
        return " ".join(Truecaser.learn([seen.split()], language)(line.split()))

    assert truecased(repair=True) == expected != truecased(repair=False)


def test_the_file_is_in_moses_format(truecaser, tmp_path):
    truecaser.save(tmp_path / "model")
    assert {"bill (2/3) Bill (1)", "the (2/2)"} <= set(read_lines(tmp_path / "model"))


def test_a_file_that_is_not_a_model(tmp_path):
    write_lines(tmp_path / "model", ["the (2/2)", "the owl"])
    with pytest.raises(UserError, match="model, line 2"):
        Truecaser.load(tmp_path / "model", ENGLISH)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("enabled", "expected"), [(True, "the owl"), (False, "The owl")])
def test_one_side_of_a_rows_file(enabled, expected, workers, tmp_path):
    rows, model, output = tmp_path / "rows", tmp_path / "model", tmp_path / "output"
    write_lines(rows, ["x The\tThe owl", "x The\tsee the owl", "x The\t"])
    language = Language(truecase=enabled, code="en", repair=True)
    learn_truecaser(rows, 1, model, language)
    truecase_column(rows, 1, model, output, language, workers)
    assert list(read_lines(output)) == [expected, "see the owl", ""]


def test_equal_to_moses(shared, moses):
    tokenise = make_tokeniser(MOSES)
    files = [
        shared / "corpora" / "en-kn" / f"{name}.en.xz" for name in ("bible", "pratham-stories")
    ]
    text = "".join(lzma.decompress(file.read_bytes()).decode() for file in files)
    truecaser = Truecaser.learn(map(tokenise, text.splitlines()), MOSES)
    truecased = map(truecaser, read_tokens(moses / "corpus" / "test.tok.en"))
    assert list(truecased) == list(read_tokens(moses / "corpus" / "test.en"))
