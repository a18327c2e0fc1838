import pytest

from wordorder.sources.sanity import sanity_warnings

EN = "I think that the owl and the fox have seen it."
DE = "Ich glaube, die Eule ist nicht mit der Katze hier."
KN = "ಗೂಬೆ ಮರದ ಮೇಲೆ ಕುಳಿತಿದೆ (BBC)."
JA = "フクロウが木の上に座っています。"
RU = "Сова сидит на дереве."


def found(row, languages):
    return list(sanity_warnings([row] * 10, languages))


@pytest.mark.parametrize(
    ("row", "languages"),
    [
        ((EN, DE), ["en", "de"]),
        ((JA, KN), ["jpn", "KN"]),
        ((EN, "ullu ped par baitha hai"), ["en", "hi-Latn"]),
        ((EN, RU), ["en", "xal"]),
        ((EN, RU), ["en", "uz"]),
        ((KN,), ["kn"]),
    ],
)
def test_sound_text_passes(row, languages):
    assert found(row, languages) == []


@pytest.mark.parametrize(
    ("row", "languages", "message"),
    [
        ((KN, EN), ["en", "kn"], "swapped"),
        ((EN, JA), ["zh_Hans", "en"], "swapped"),
        ((DE, EN), ["en", "de"], "swapped"),
        ((DE, EN), ["en", "no"], "swapped"),
        ((EN, RU), ["en", "kn"], "kn side is mostly in the Cyrillic script, not Kannada"),
        ((RU,), ["sr-Latn"], "Cyrillic script, not Latin"),
        ((EN, RU), ["en", "yo"], "Cyrillic script, not Latin"),
        (("123", KN), ["en", "kn"], "en side begins with numbers"),
        (("<talkid>The one</talkid>",), ["en"], "lines of markup"),
        ((EN, EN), ["en", "de"], "same text"),
        ((EN, ""), ["en", "de"], "first 10 rows have no de"),
    ],
)
def test_the_suspicion_is_named(row, languages, message):
    (warning,) = found(row, languages)
    assert message in warning
