import pytest

from wordorder.sources.columns import match_languages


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
        (["yor_NG", "Èdè", "英語"], ["en", "yo"], [2, 0]),
        (["Yoruba", "Oriya"], ["ory", "yor"], [1, 0]),
        (["English is hard.", "de rigueur"], ["en", "de"], [None, None]),
    ],
)
def test_match_languages(labels, languages, expected):
    assert match_languages(labels, languages) == expected
