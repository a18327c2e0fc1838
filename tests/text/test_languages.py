import pytest

from wordorder.config.sections import Language
from wordorder.text.languages import resolved, token_limit, warn_if_unknown
from wordorder.util.language_codes import base


def implied(code, repair=True, **overrides):
    language = resolved(Language(code=code, repair=repair, **overrides))
    return language.tokenizer, language.truecase


@pytest.mark.parametrize(
    ("code", "language"),
    [("EN", "en"), ("no", "no"), ("pt-BR", "pt"), ("por", "pt"), ("kan_Knda", "kn")],
)
def test_base(code, language):
    assert base(code) == language


@pytest.mark.parametrize("repair", [True, False])
@pytest.mark.parametrize(
    ("codes", "tokenizer", "cased"),
    [
        (
            "EN no pt-BR deu hi-Latn ja_latn qaa yo yor sr el hy kk mn tl ice xx-1 other",
            "moses",
            True,
        ),
        ("am ar arb ckb dv fa pes he ka ko ps ti ug yi arz acm iw", "moses", False),
        ("as awa bho bn brx doi gom gu hi kan_Knda kok ks mag mai ml mni mr", "indic", False),
        ("ne npi or ory pa pa-PK sa sat sd si ta tcy te ur hne", "indic", False),
        ("ja jpn", "japanese", False),
        ("km lo lzh my th wuu yue zh_Hans cmn zh-TW hak shn", "icu", False),
        ("bo dz tib", "characters", False),
    ],
)
def test_what_a_code_implies(codes, tokenizer, cased, repair):
    found = {code: implied(code, repair) for code in codes.split()}
    assert found == dict.fromkeys(found, (tokenizer, cased))


@pytest.mark.parametrize(
    ("code", "cased"), [("kk-Arab", False), ("az-IR", False), ("ug-Cyrl", True)]
)
def test_only_the_repairs_go_by_a_stated_script_or_region(code, cased):
    assert implied(code) == ("moses", cased)
    assert implied(code, repair=False) == ("moses", not cased)


def test_the_user_has_the_last_word():
    assert implied("en", truecase=False) == ("moses", False)
    assert implied("zh", tokenizer="none") == ("none", False)
    assert implied("ja", kytea_model="m") == ("kytea", False)


def test_the_limit_suits_the_tokeniser():
    tibetan, words = Language(code="bo", repair=True), Language("none", code="bo", repair=True)
    assert [token_limit(tibetan, None), token_limit(words, None), token_limit(tibetan, 50)] == [
        320,
        80,
        50,
    ]


@pytest.mark.parametrize(
    ("code", "hint"), [("jp", "mean 'ja'"), ("cz", "mean 'cs'"), ("l1", "Correct it")]
)
def test_a_code_that_is_none(code, hint, caplog):
    for known in ("yo", "ger", "ace_Arab", "pt-BR", "iw", "qaa"):
        warn_if_unknown(known)
    warn_if_unknown(code)
    (message,) = caplog.messages
    assert f"'{code}' is no ISO 639" in message
    assert hint in message
