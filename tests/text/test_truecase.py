import lzma

import pytest

from wordorder.errors import UserError
from wordorder.text.tokenise import make_tokeniser
from wordorder.text.truecase import Truecaser, learn_truecaser, truecase_column
from wordorder.util.files import read_lines, read_tokens, write_lines

TEXT = [
    "The owl saw the Bill in Paris .",
    "The bill , the bill <b> and a|b .",
    '" The end . The end',
]


@pytest.fixture
def truecaser():
    return Truecaser.learn(line.split() for line in TEXT)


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
    assert Truecaser.load(tmp_path / "model")(line.split()) == expected.split()


def test_the_file_is_in_moses_format(truecaser, tmp_path):
    truecaser.save(tmp_path / "model")
    assert {"bill (2/3) Bill (1)", "the (2/2)"} <= set(read_lines(tmp_path / "model"))


def test_a_file_that_is_not_a_model(tmp_path):
    write_lines(tmp_path / "model", ["the (2/2)", "the owl"])
    with pytest.raises(UserError, match="model, line 2"):
        Truecaser.load(tmp_path / "model")


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("enabled", "expected"), [(True, "the owl"), (False, "The owl")])
def test_one_side_of_a_rows_file(enabled, expected, workers, tmp_path):
    rows, model, output = tmp_path / "rows", tmp_path / "model", tmp_path / "output"
    write_lines(rows, ["x The\tThe owl", "x The\tsee the owl", "x The\t"])
    learn_truecaser(rows, 1, model, enabled)
    truecase_column(rows, 1, model, output, workers)
    assert list(read_lines(output)) == [expected, "see the owl", ""]


def test_equal_to_moses(shared, moses):
    tokenise = make_tokeniser("en", "moses")
    files = [
        shared / "corpora" / "en-kn" / f"{name}.en.xz" for name in ("bible", "pratham-stories")
    ]
    text = "".join(lzma.decompress(file.read_bytes()).decode() for file in files)
    truecaser = Truecaser.learn(map(tokenise, text.splitlines()))
    truecased = map(truecaser, read_tokens(moses / "corpus" / "test.tok.en"))
    assert list(truecased) == list(read_tokens(moses / "corpus" / "test.en"))
