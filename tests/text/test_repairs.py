import functools
import random
import unicodedata

import pytest
import regex

from wordorder.config.sections import Language
from wordorder.text.normalise import normalise
from wordorder.text.tokenise import keep_tokens, make_tokeniser, unescape

TOKENIZERS = ["moses", "moses-hyphens", "indic", "japanese", "characters", "none"]
SCRIPTS = """
    Latin Greek Cyrillic Armenian Hebrew Arabic Syriac Thaana Nko Devanagari Bengali Gurmukhi Tamil
    Kannada Malayalam Sinhala Thai Lao Tibetan Myanmar Khmer Ethiopic Mongolian Hangul Hiragana
    Meetei_Mayek Ol_Chiki Javanese Chakma Adlam Common Inherited
"""
UNSEEN = regex.compile(r"[\p{Cf}\p{Default_Ignorable_Code_Point}\s\u2800]")


@functools.cache
def tokeniser(code, tokenizer=None, repair=True):
    return make_tokeniser(Language(tokenizer, code=code, repair=repair))


def tokens(line, *settings):
    return " ".join(tokeniser(*settings)(normalise(line)))


@pytest.fixture(scope="module")
def lines():
    """Seeded lines, each of one script's characters among invisible ones and punctuation."""
    points = map(chr, [*range(0x4E10), *range(0xA000, 0xAC10), *range(0xFB00, 0x1FB00)])
    assigned = "".join(c for c in points if unicodedata.category(c) not in ("Cn", "Co", "Cs"))
    alphabets = [regex.findall(rf"\p{{Script={name}}}", assigned) for name in SCRIPTS.split()]
    unseen = [*UNSEEN.findall(assigned), "\U000e0067", "\U000e0001", "\U000e0100"]
    usual = [
        *"   .,-'’\"(7\u200b\u200c\u200d\u00ad\u0301\ufe0f",
        "&nbsp;",
        "&#769;",
        "&shy;",
        "&#x200b;",
    ]
    draw = random.Random(1)

    def line(alphabet):
        kinds = draw.choices([alphabet, usual, unseen], [5, 4, 1], k=draw.randrange(1, 14))
        return "".join(map(draw.choice, kinds))

    return [line(alphabet) for alphabet in alphabets for _ in range(100)]


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_no_token_starts_with_a_mark_or_is_invisible_and_no_letter_is_lost(tokenizer, lines):
    def letters(text):
        return regex.findall(r"[\p{L}\p{N}]", unicodedata.normalize("NFD", UNSEEN.sub("", text)))

    for line in map(normalise, lines):
        found = tokeniser("en", tokenizer)(line)
        assert " ".join(found).split() == found, ascii(line)
        assert not any(regex.match(r"\p{M}", token) for token in found), ascii(line)
        assert all(UNSEEN.sub("", token) for token in found), ascii(line)
        assert letters("".join(found)) == letters(unescape(line)), ascii(line)


@pytest.mark.parametrize("repair", [True, False])
def test_text_with_links_keeps_its_count_of_tokens(repair, lines):
    for line in lines:
        kept = keep_tokens(line)
        count = sum(map(bool, line.split(" ")))
        assert len(tokeniser("en", "none", repair)(kept)) == len(kept.split()) == count, ascii(line)


@pytest.mark.parametrize(
    ("code", "line", "expected"),
    [
        ("yo", "Ọ̀rẹ́ mi, Ọ̀ṣun.", "Ọ̀rẹ́ mi , Ọ̀ṣun ."),
        ("ru", "Это за\u0301мок.", "Это за\u0301мок ."),
        ("my", "စာသား", "စာသား"),
        ("zh", "他是Ọ̀rẹ́和Иван。", "他是 Ọ̀rẹ́ 和 Иван 。"),
        ("ja", "彼はỌ̀rẹ́だ", "彼 は Ọ̀rẹ́ だ"),
        ("mni", "ꯃꯁꯤ ꯑꯣꯏ꯭ꯔꯦ꯫", "ꯃꯁꯤ ꯑꯣꯏ꯭ꯔꯦ ꯫"),
        ("kn", "ಮನ ೆಯ", "ಮನೆಯ"),
        ("en", "in 서울 and 𞤀𞤣𞤤𞤢𞤥", "in 서울 and 𞤀𞤣𞤤𞤢𞤥"),
        ("he", "צה״ל וצ׳יפס.", "צה״ל וצ׳יפס ."),
        ("ca", "el col·legi", "el col·legi"),
        ("en", "Hi👩🏽\u200d🚀🇩🇪🇫🇷❤\ufe0f", "Hi 👩🏽\u200d🚀 🇩🇪 🇫🇷 ❤\ufe0f"),
        ("kn", "“ಮನೆ” ಇದೆ.", "“ ಮನೆ ” ಇದೆ ."),
        ("kn", "‘ಮನೆ’ಯಲ್ಲಿ…₹5", "‘ ಮನೆ ’ ಯಲ್ಲಿ … ₹ 5"),
        ("ur", "تم آؤ گے؟", "تم آؤ گے ؟"),
        ("ur", "۲٫۵ اور 3.5؛ بس۔", "۲٫۵ اور 3.5 ؛ بس ۔"),
        ("hi", "2.5 और 3.5", "2.5 और 3.5"),
        ("hi", "५,६७० १०:३०।", "५,६७० १०:३० ।"),
        ("hi", "मई 30, 2005. 7 लोग", "मई 30 , 2005 . 7 लोग"),
        ("fa", "۱۲٬۰۰۰ و ۲٫۵.", "۱۲٬۰۰۰ و ۲٫۵ ."),
        ("th", "ราคา ๒.๕", "ราคา ๒.๕"),
        ("ja", "約1,000.5円", "約 1,000.5 円"),
        ("en", "the \u200bcat \u2060 \u3164 sat", "the cat sat"),
        ("de", "Haus\u00adtür Haus&shy;tür", "Haustür Haustür"),
        ("fr", "l’eau", "l' eau"),
        ("en", "‘It isn’t’", "‘ It isn 't ’"),
        ("en", "the dogs’ DOTMULTI", "the dogs ' DOTMULTI"),
    ],
)
def test_words_stay_whole(code, line, expected):
    assert tokens(line, code) == normalise(expected)


def test_a_zero_width_space_parts_words_where_there_is_no_other():
    assert tokens("ខ្ញុំ\u200bទៅ a\u200bb", "km", "none") == "ខ្ញុំ ទៅ ab"


def test_hyphens_are_cut_after_a_mark_too():
    assert tokens("ọ̀-rẹ́ a@-@ b", "yo", "moses-hyphens") == "ọ̀ @-@ rẹ́ a @ - @ b"


@pytest.mark.parametrize(
    ("code", "line", "expected"),
    [
        ("yo", "rẹ́ mi", "rẹ ́ mi"),
        ("kn", "“ಮನೆ” ಇದೆ.", "“ಮನೆ” ಇದೆ ."),
        ("hi", "2.5 और 3.5", "2 . 5 और 3.5"),
        ("fr", "l’eau \u200b", "l ’ eau \u200b"),
    ],
)
def test_with_the_switch_off_the_tools_have_their_own_way(code, line, expected):
    assert tokens(line, code, None, False) == expected
