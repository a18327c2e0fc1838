import pytest

from wordorder.text.languages import base, default_tokenizer, has_case


@pytest.mark.parametrize(
    ("code", "language", "tokenizer", "cased"),
    [
        ("EN", "en", "moses", True),
        ("no", "no", "moses", True),
        ("pt-BR", "pt", "moses", True),
        ("deu", "de", "moses", True),
        ("kan_Knda", "kn", "indic", False),
        ("hi-Latn", "hi", "moses", True),
        ("jpn", "ja", "japanese", False),
        ("zh_Hans", "zh", "characters", False),
        ("th", "th", "characters", False),
        ("ar", "ar", "moses", False),
        ("qaa", "qaa", "moses", True),
    ],
)
def test_what_a_code_implies(code, language, tokenizer, cased):
    assert (base(code), default_tokenizer(code), has_case(code)) == (language, tokenizer, cased)
