import functools
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.text.normalise import normalise
from wordorder.text.tokenise import make_tokeniser, tokenise_rows
from wordorder.util.files import read_lines, write_lines


def language(code, tokenizer=None, kytea_model=None, repair=True):
    return Language(tokenizer, kytea_model=kytea_model, code=code, repair=repair)


@functools.cache
def tokeniser(code, tokenizer, repair=True):
    return make_tokeniser(language(code, tokenizer, repair=repair))


sacremoses = functools.cache(MosesTokenizer)

TOKENIZERS = [("en", "moses"), ("kn", "indic"), ("ja", "japanese"), ("zh", "characters")]


@pytest.mark.parametrize(
    ("language", "tokenizer", "line", "expected"),
    [
        ("EN", "moses", 'Mr. Li isn\'t "here" & <there>.', 'Mr. Li isn \'t " here " & < there > .'),
        ("fr-CA", "moses", "L'eau, s.v.p.", "L' eau , s.v.p."),
        ("kn", "indic", "ಮನೆ, 1,000 ಇದೆ।", "ಮನೆ , 1,000 ಇದೆ ।"),
        ("ja", "japanese", "私は New York に行った。", "私 は New York に 行っ た 。"),
        ("zh", "characters", "我有15个iPhone。", "我 有 15 个 iPhone 。"),
        ("th", "characters", "กินข้าว", "กิ น ข้ า ว"),
    ],
)
def test_examples(language, tokenizer, line, expected):
    assert tokeniser(language, tokenizer)(line) == expected.split()


@pytest.mark.parametrize(
    ("language", "tokenizer", "expected"),
    [("en", "moses", "test.tok.en"), ("kn", "indic", "test.kn")],
)
def test_equal_to_the_original_tools(language, tokenizer, expected, moses):
    raw = map(normalise, read_lines(moses / "corpus" / f"test.raw.{language}"))
    reference = [normalise(line).split() for line in read_lines(moses / "corpus" / expected)]
    assert list(map(tokeniser(language, tokenizer, repair=False), raw)) == reference


@pytest.mark.parametrize("language", ["en", "fr", "de"])
@settings(max_examples=200)
@given(st.lists(st.sampled_from([*"   ...,,''-\"($", "a", "é", "B", "s", "7", "Mr", "No"])))
def test_the_shortcut_changes_nothing_in_sacremoses(language, parts):
    line = normalise("".join(parts))
    expected = sacremoses(language).tokenize(line, escape=False)
    assert tokeniser(language, "moses", repair=False)(line) == expected


@pytest.mark.parametrize(("language", "tokenizer"), TOKENIZERS)
@given(st.text("aZ9 .,'|<>[]@\\/ಕಾ語の。é"))
def test_only_spaces_are_added(language, tokenizer, text):
    line = normalise(f"a{text}")
    tokens = tokeniser(language, tokenizer)(line)
    assert "".join(tokens) == normalise(line.replace(" ", ""))
    assert " ".join(tokens).split() == tokens


def test_tokenised_text_comes_back_unchanged():
    line = "left ||| right [x] <unk> </s> see @@ here a@@b this&not &thing; l’ eau"
    assert tokeniser("en", "none")(line) == line.split()


def test_entities_are_undone_once():
    line = "R&amp;D isn&apos;t &#91;x&#93; &#124; &amp;lt;"
    assert tokeniser("en", "none")(line) == ["R&D", "isn't", "[x]", "|", "&lt;"]
    assert tokeniser("en", "moses")("R&amp;D isn&apos;t") == ["R", "&", "D", "isn", "'t"]
    assert tokeniser("kn", "indic")("10&nbsp;kg") == ["10", "kg"]


@pytest.mark.parametrize("tokenizer", ["moses", "indic"])
@pytest.mark.parametrize("repair", [True, False])
def test_joiners(tokenizer, repair):
    tokenise = tokeniser("kn", tokenizer, repair)
    for word in ["ಬಸ್\u200cನಲ್ಲಿ", "ರ\u200d್ಯಾಲಿ", "അവന്\u200d", "می\u200cروم"]:
        assert tokenise(f"({word})") == ["(", word, ")"]
    assert tokenise("\u200cಬಸ್\u200c \u200d ಬಸ್\u200c!") == ["ಬಸ್", "ಬಸ್", "!"]


def test_direction_marks_are_no_tokens_unless_the_text_is_tokenised_already():
    line = "\u200f كتاب\u200f (\u202aPDF\u202c)"
    assert tokeniser("ar", "moses", repair=False)(line) == ["كتاب", "(", "PDF", ")"]
    assert tokeniser("ar", "none", repair=False)(line) == line.split()


def test_composed_and_decomposed_forms_agree():
    decomposed = unicodedata.normalize("NFD", "ಕೋತಿ")
    assert decomposed != "ಕೋತಿ"
    assert tokeniser("kn", "indic")(normalise(decomposed)) == ["ಕೋತಿ"]


def test_a_misspelt_tokenizer():
    with pytest.raises(ValueError, match="should be 'moses'"):
        tokeniser("en", "mosses")


@pytest.mark.parametrize("workers", [1, 2])
def test_rows(workers, tmp_path):
    write_lines(tmp_path / "rows", ["Go!\tಹೋಗು!", "\tಮನೆ", "\t"] * 400)
    languages = [language("en"), language("kn")]
    tokenise_rows(tmp_path / "rows", tmp_path / "out", languages, workers)
    assert list(read_lines(tmp_path / "out")) == ["Go !\tಹೋಗು !", "\tಮನೆ", "\t"] * 400


def test_a_job_warns_once_of_a_code_that_is_none(tmp_path, caplog):
    write_lines(tmp_path / "rows", ["a\tb"] * 3)
    tokenise_rows(tmp_path / "rows", tmp_path / "out", [language("en"), language("jp")], 1)
    assert ["'jp' is no ISO 639" in message for message in caplog.messages] == [True]


@pytest.fixture
def model(tmp_path, monkeypatch):
    """A model for a stand-in `kytea`, which cuts after the character that the model holds."""
    program = tmp_path / "kytea"
    program.write_text(
        f"#!{sys.executable}\n"
        "import pathlib, sys\n"
        "cut = pathlib.Path(sys.argv[sys.argv.index('-model') + 1]).read_text()\n"
        "if not cut:\n"
        "    sys.exit(3)\n"
        "for line in sys.stdin:\n"
        "    print(line.replace(cut, cut + ' '), end='', flush=True)\n"
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    path = tmp_path / "a model"
    path.write_text("x")
    return path


@pytest.mark.parametrize("workers", [1, 2])
def test_kytea_answers_line_for_line(workers, model, tmp_path):
    write_lines(tmp_path / "rows", ["", *(f"私x{n}" for n in range(1100))])
    languages = [language("ja", kytea_model=str(model))]
    tokenise_rows(tmp_path / "rows", tmp_path / "out", languages, workers)
    assert list(read_lines(tmp_path / "out")) == ["", *(f"私x {n}" for n in range(1100))]


def test_kytea_faults_are_named(model, tmp_path):
    with pytest.raises(UserError, match="none is set"):
        tokeniser("ja", "kytea")
    with pytest.raises(UserError, match="absent is not a file"):
        make_tokeniser(language("ja", "kytea", str(tmp_path / "absent")))
    model.write_text("")
    with pytest.raises(UserError, match="stopped with status 3"):
        make_tokeniser(language("ja", "kytea", str(model)))("私")
    (tmp_path / "kytea").unlink()
    with pytest.raises(UserError, match="not on the PATH"):
        make_tokeniser(language("ja", "kytea", str(model)))


def test_a_missing_extra_is_named_with_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "fugashi", None)
    with pytest.raises(UserError, match=r"needs fugashi.*pip install 'wordorder\[ja\]'"):
        make_tokeniser(language("ja", "japanese"))
