"""Sanity checks on a sample: is each side running text, in the expected language?"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import regex

from wordorder.sources.columns import not_running_text
from wordorder.text.languages import known_scripts, script_name
from wordorder.util.language_codes import base

# The scripts that a side is tested for. One in any other is not judged.
_SCRIPTS = (
    "Latn Arab Armn Beng Cyrl Deva Ethi Geor Grek Gujr Guru Hani Hang Hebr Hira Kana Khmr Knda "
    "Laoo Mlym Mymr Orya Sinh Taml Telu Thaa Thai Tibt"
)
# Writing systems that Unicode counts as other scripts, or as several.
_PARTS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani Hira Kana", "Kore": "Hang Hani"}

_ELEMENT = re.compile(r"<(\w+)[^<>]*>[^<>]*</\1>")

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


def sanity_warnings(rows: Sequence[Sequence[str]], languages: Sequence[str]) -> Iterator[str]:
    """Yield a sentence for each sign of swapped, equal or blank sides, or of other text."""
    columns = [[row[side] for row in rows] for side in range(len(languages))]
    for cells, language in zip(columns, languages, strict=True):
        if what := not_running_text(cells, columns, words=True):
            yield f"The {language} side begins with {what}, not sentences. Check the source."
        elif len(tagged := list(filter(_ELEMENT.fullmatch, cells))) > 2:
            yield (
                f"The {language} side has lines of markup, such as {tagged[0][:60]!r}, which are "
                "read as sentences. Remove them, or set `format:`."
            )
    texts = [" ".join(cell[:200] for cell in cells) for cells in columns]
    scripts = [_main_script(text) for text in texts]
    wrong = [_contradicts(*side) for side in zip(scripts, languages, strict=True)]
    if len(languages) == 2:
        fits_reversed = not any(map(_contradicts, scripts, languages[::-1]))
        scripts_swapped = any(wrong) and fits_reversed and scripts[0] != scripts[1]
        if scripts_swapped or _words_swapped(texts, languages):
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
        if script and is_wrong:
            expected = " or ".join(map(script_name, _expected(language)))
            yield (
                f"The {language} side is mostly in the {script_name(script)} script, not "
                f"{expected}. Check the file, its columns and `encoding:`."
            )


def placeholder_warnings(counts: Counter[tuple[str, str]], rows: int) -> Iterator[str]:
    """Yield a sentence for each language's value that fills an odd share of the rows."""
    for (language, value), count in counts.most_common(3):
        if count >= max(3, 0.03 * rows):
            yield (
                f"The {language} side is {value!r} in {count:,} of {rows:,} rows. If that stands "
                f"for no text, drop those rows: give the source `blank: [{value!r}]`."
            )


def wrong_language(lines: Sequence[str], language: str) -> str | None:
    """Say what a text is instead, if its script or its commonest words rule its language out."""
    text = " ".join(line[:200] for line in lines[:: 1 + len(lines) // 1000])
    if (script := _main_script(text)) and _contradicts(script, language):
        return f"in the {script_name(script)} script"
    words = text.lower().split()
    hits = {code: sum(map(set(c.split()).__contains__, words)) for code, c in _COMMON_WORDS.items()}
    # A language with no list may share a neighbour's words.
    best = max(hits, key=hits.__getitem__) if base(language) in hits else "en"
    least = max(_MIN_WORDS + 3 * hits.get(base(language), 0), 0.06 * len(words))
    return f"in '{best}'" if hits[best] >= least else None


def _main_script(text: str) -> str | None:
    letters = "".join(regex.findall(r"\p{L}+", text))
    letters = letters[:: 1 + len(letters) // 2000]
    patterns = {name: rf"\p{{Script={name}}}" for name in _SCRIPTS.split()}
    counts = {name: len(regex.findall(pattern, letters)) for name, pattern in patterns.items()}
    script = max(counts, key=counts.__getitem__)
    return script if counts[script] >= max(_MIN_LETTERS, len(letters) / 4) else None


def _expected(language: str) -> list[str]:
    parts = (_PARTS.get(script, script).split() for script in known_scripts(language))
    return list(dict.fromkeys(part for each in parts for part in each))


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
