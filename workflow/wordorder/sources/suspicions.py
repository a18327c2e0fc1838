"""Notice from a sample that a side of a corpus is not in the language that it should be."""

import re
from collections.abc import Iterator, Sequence

import regex

from wordorder.text.codes import base

# The usual scripts of a language. One that is not listed is not judged.
_LANGUAGES_BY_SCRIPT = {
    "Arabic": "ar az ckb fa ks pa ps sd ug ur",
    "Armenian": "hy",
    "Bengali": "as bn mni",
    "Cyrillic": "be bg kk ky mk mn ru sr tg uk uz",
    "Devanagari": "awa bho brx doi gom hi ks mag mai mr ne sa sd",
    "Ethiopic": "am ti",
    "Georgian": "ka",
    "Greek": "el",
    "Gujarati": "gu",
    "Gurmukhi": "pa",
    "Han": "ja ko yue zh",
    "Hangul": "ko",
    "Hebrew": "he yi",
    "Hiragana": "ja",
    "Kannada": "kn tcy",
    "Katakana": "ja",
    "Khmer": "km",
    "Lao": "lo",
    "Latin": "af az ca cs cy da de en eo es et eu fi fr ga gl ha hr hu id is it lt lv ms mt nb nl "
    "nn no pl pt ro sk sl sq sr sv sw tl tr uz vi zu",
    "Malayalam": "ml",
    "Myanmar": "my",
    "Oriya": "or",
    "Sinhala": "si",
    "Tamil": "ta",
    "Telugu": "te",
    "Thai": "th",
    "Tibetan": "bo dz",
}
_SCRIPT_SUBTAGS = {"arab": "Arabic", "cyrl": "Cyrillic", "deva": "Devanagari", "latn": "Latin"}

# These tell two languages apart when their script does not.
_COMMON_WORDS = {
    "cs": "že není jsem jsou který také ale jako bylo",
    "de": "und ist nicht ich der das ein eine mit sie auf",
    "en": "the and of you that with this have it what",
    "es": "el los las y por una pero está muy",
    "fi": "ei että hän oli ovat mutta minä myös",
    "fr": "les et est une pas vous dans pour qui",
    "it": "che di non è per gli della sono",
    "nl": "het een van niet ik zijn voor dat",
    "pl": "się nie jest że jak czy tego",
    "pt": "não uma você com os em é muito",
}
_MIN_LETTERS = 20
_MIN_WORDS = 5


def suspicions(rows: Sequence[Sequence[str]], languages: Sequence[str]) -> Iterator[str]:
    """Yield a sentence for each sign of swapped, equal or blank sides, or of another script."""
    texts = [" ".join(row[side][:200] for row in rows) for side in range(len(languages))]
    scripts = [_main_script(text) for text in texts]
    wrong = [_contradicts(*side) for side in zip(scripts, languages, strict=True)]
    if len(languages) == 2:
        fits_reversed = not any(map(_contradicts, scripts, languages[::-1]))
        if (any(wrong) and fits_reversed and scripts[0] != scripts[1]) or _words_swapped(
            texts, languages
        ):
            yield (
                f"The sides look swapped: the first should be {languages[0]} and the second "
                f"{languages[1]}. Reverse the order of `files:`, `members:` or `columns:`."
            )
            return
        if all(scripts) and texts[0] == texts[1]:
            yield "Both sides begin with the same text. Is one file or column named twice?"
        for text, other, language in zip(texts, texts[::-1], languages, strict=True):
            if other.strip() and not text.strip():
                yield f"The first {len(rows):,} rows have no {language}. Check the file or column."
    for script, language, is_wrong in zip(scripts, languages, wrong, strict=True):
        if is_wrong:
            yield (
                f"The {language} side is mostly in the {script} script, not "
                f"{' or '.join(_expected(language))}. Check the file, its columns and `encoding:`."
            )


def _main_script(text: str) -> str | None:
    letters = "".join(regex.findall(r"\p{L}+", text))
    letters = letters[:: 1 + len(letters) // 2000]
    counts = {
        name: len(regex.findall(rf"\p{{Script={name}}}", letters)) for name in _LANGUAGES_BY_SCRIPT
    }
    script = max(counts, key=counts.__getitem__)
    return script if counts[script] >= max(_MIN_LETTERS, len(letters) / 4) else None


def _expected(language: str) -> list[str]:
    for subtag in re.split("[-_]", language.lower())[1:]:
        if len(subtag) == 4:
            if subtag in _SCRIPT_SUBTAGS:
                return [_SCRIPT_SUBTAGS[subtag]]
            break
    return [name for name, codes in _LANGUAGES_BY_SCRIPT.items() if base(language) in codes.split()]


def _contradicts(script: str | None, language: str) -> bool:
    expected = _expected(language)
    return bool(script and expected and script not in expected)


def _words_swapped(texts: Sequence[str], languages: Sequence[str]) -> bool:
    def hits(ordered: Sequence[str]) -> int:
        common = (set(_COMMON_WORDS.get(base(code), "").split()) for code in ordered)
        sides = zip(texts, common, strict=True)
        return sum(word in words for text, words in sides for word in text.lower().split())

    # With one list alone, a neighbouring language could outdo the listed one at its own words.
    known = {base(code) for code in languages} & set(_COMMON_WORDS)
    if len(known) < 2 and known != {"en"}:
        return False
    return hits(languages[::-1]) >= _MIN_WORDS + 3 * hits(languages)
