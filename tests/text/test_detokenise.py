import lzma

import pytest
from sacremoses import MosesDetokenizer

from wordorder.config.sections import Language
from wordorder.text.detokenise import make_detokeniser
from wordorder.text.normalise import normalise
from wordorder.text.tokenise import make_tokeniser


def round_trip(lines, code, tokenizer=None):
    language = Language(tokenizer, truecase=False, code=code, repair=True)
    return list(map(make_detokeniser(language), map(make_tokeniser(language), lines)))


@pytest.mark.parametrize(
    ("code", "tokenizer", "lines"),
    [
        ("en", None, ['Mr. Li isn\'t "here" (yet), at 10:30; it costs $5, or 4%!', ""]),
        ("en", None, ["“A ‘b’ c” and “d” - the dogs' bowls, a 'bone' and/or R & D..."]),
        ("en", None, ['so we won," he said.', "See https://a.org/b_c or me@a.org."]),
        ("en", "moses-hyphens", ["A well-known, up-to-date fact - or not."]),
        ("de", None, ["„Ja“, sagte er, »für 5 € geht's«."]),
        ("fr", None, ["« L'eau », dit-il : qu'est-ce ?"]),
        ("es", None, ["¿Qué? ¡«Sí»!"]),
        ("sv", None, ["Han sa ”ja” och ”nej”."]),
        ("tr", None, ["Türkiye'de ve Ankara'da."]),
        ("ar", None, ["هل جاء، أم لا؟"]),
        ("ko", None, ["나는 집에 간다."]),
        ("kn", None, ['“ಮನೆ” (ಬಸ್\u200cನಲ್ಲಿ) "ಇದೆ", 2.5 ಅಕ್ಕ-ತಂಗಿ।']),
        ("ur", None, ["تم آؤ گے؟ ہاں۔"]),
        ("ja", None, ["「私」はNew Yorkに3.5回行った。"]),
        ("zh", None, ["他说：“我有15个iPhone X。”"]),
        ("th", None, ["กินข้าว New York 15 วัน"]),
        ("en", "none", ["left ||| right , <unk> @-@ ."]),
    ],
)
def test_a_sentence_comes_back_as_it_was(code, tokenizer, lines):
    assert round_trip(lines, code, tokenizer) == lines


@pytest.mark.parametrize(
    ("code", "tokens", "expected"),
    [
        ("en", "“ the dog ran . ” ( it did ) : yes", "“The dog ran.” (It did): yes"),
        (
            "en",
            '" why ? " she asked . iPhone at 10 : 30 pm',
            '"Why?" she asked. iPhone at 10:30 pm',
        ),
        ("es", "¿ qué ? ñu", "¿Qué? Ñu"),
        ("tr", "iyi . ışık", "İyi. Işık"),
        ("nl", "ijs", "IJs"),
        ("ka", "კარგი . ok", "კარგი. ok"),
        ("kn", "ok ಮನೆ .", "ok ಮನೆ."),
    ],
)
def test_a_truecased_language_gets_its_capitals(code, tokens, expected):
    assert make_detokeniser(Language(code=code, repair=True))(tokens.split()) == expected


def test_white_space_inside_a_token_comes_back():
    detokenise = make_detokeniser(Language("none", code="fr", repair=True))
    assert detokenise(["les", "10␣000", "␣", "."]) == "Les 10 000 ."


@pytest.mark.parametrize(
    ("code", "file", "share"),
    [
        ("en", "en-kn/ntrex128.en.xz", 0.96),
        ("de", "en-de/newstest2014.de.xz", 0.98),
        ("kn", "en-kn/ntrex128.kn.xz", 0.8),
        ("ja", "en-ja/kftt-test.ja.xz", 0.9),
    ],
)
def test_real_text_comes_back_more_often_than_from_sacremoses(code, file, share, shared):
    with lzma.open(shared / "corpora" / file, "rt", encoding="utf-8") as text:
        lines = [normalise(line) for line in text][::3]
    tokens = map(make_tokeniser(Language(code=code, repair=True)), lines)
    theirs = sum(map(str.__eq__, map(MosesDetokenizer(code).detokenize, tokens), lines))
    ours = sum(map(str.__eq__, round_trip(lines, code), lines))
    assert ours >= max(theirs, share * len(lines))
