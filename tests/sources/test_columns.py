import pytest

from wordorder.errors import UserError
from wordorder.sources.columns import Options, choose_columns, match_languages


@pytest.mark.parametrize(
    ("labels", "languages", "expected"),
    [
        (["de-DE", "EN-us"], ["en", "de"], [1, 0]),
        (["eng_Latn", "nor"], ["EN", "no"], [0, 1]),
        (["pt", "pt-PT", "pt_br"], ["pt-BR", "pt"], [2, 0]),
        (["zh", "en"], ["zh_Hans", "en"], [0, 1]),
        (["pt-PT", "en"], ["pt-BR", "en"], [None, 1]),
        (["eng", "eng"], ["en", "en"], [0, 1]),
        (["pt-BR"], ["pt", "pt-BR"], [None, 0]),
        (["id", "Kannada text", "translation.en"], ["en", "kn"], [2, 1]),
        (["English is hard.", "de rigueur"], ["en", "de"], [None, None]),
    ],
)
def test_match_languages(labels, languages, expected):
    assert match_languages(labels, languages) == expected


@pytest.mark.parametrize(
    ("labels", "columns", "expected"),
    [
        (["a", "b"], None, [0, 1]),
        (["idx", "tgt", "src"], None, [2, 1]),
        (["a", " B ", "c"], [3, "b"], [2, 1]),
        (["a", "A"], ["A", "a"], [1, 0]),
    ],
)
def test_choose_columns(labels, columns, expected):
    assert choose_columns(labels, Options(["en", "kn"], columns), "t") == expected


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (None, r"3 columns .*`columns: \[1, 2\]`"),
        ([0, 1], "counts from 1"),
        ([1, 4], "no column 4"),
        (["one", "thre"], "Did you mean 'three'"),
    ],
)
def test_columns_that_cannot_be_found(columns, message):
    with pytest.raises(UserError, match=message):
        choose_columns(["one", "two", "three"], Options(["en", "kn"], columns), "t")
