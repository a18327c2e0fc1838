"""What a language code implies for its text, by the registries that langcodes holds."""

import functools
import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import langcodes
import regex
from langcodes.data_dicts import LANGUAGE_REPLACEMENTS, LIKELY_SUBTAGS, MACROLANGUAGES

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.util.language_codes import base

log = logging.getLogger(__name__)

MAX_WORDS = 80
MAX_CHARACTERS = 4 * MAX_WORDS

# Scripts go by their ISO 15924 codes.
_SCRIPTS_BY_TOKENIZER = {
    "japanese": "Jpan Hira Hrkt Kana",
    "icu": "Hanb Hani Hans Hant Khmr Laoo Mymr Thai",
    "characters": "Bali Bopo Java Lana Tale Talu Tavt Tibt Yiii",
    "indic": "Beng Cakm Deva Gujr Guru Knda Lepc Limb Mlym Mtei Newa Olck Orya Saur Sinh Sylo Taml "
    "Telu Tirh",
}
# Georgian and Cherokee have capitals too, but do not begin sentences with them.
_CASED_SCRIPTS = {"Adlm", "Armn", "Copt", "Cyrl", "Grek", "Latn", "Osge"}
_WIDE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
_UNSPACED = regex.compile(rf"{_WIDE.pattern}|(?=\p{{L}})[\p{{Line_Break=SA}}\p{{Tibetan}}]")
_INDIC_IN_ARABIC_SCRIPT = {"ks", "pa", "sd", "ur"}


def subtags(code: str) -> list[str]:
    """Return a code's language in its shortest form, and then the rest: `yor_NG` gives yo, ng."""
    language = base(LANGUAGE_REPLACEMENTS.get(base(code), base(code)))
    return [language, *re.split("[-_]", code.lower())[1:]]


@functools.lru_cache(1000)
def code_for_name(name: str) -> str | None:
    """Look a language up by its name in any language: `German` and `Deutsch` give de."""
    try:
        return langcodes.find(name).language
    except LookupError:
        return None


def is_iso_639(code: str) -> bool:
    return bool(re.fullmatch("[a-z]{2,3}", base(code))) and langcodes.tag_is_valid(base(code))


def warn_if_unknown(code: str) -> None:
    if is_iso_639(code):
        return
    country = _likely(f"und-{base(code).upper()}")
    hint = f"Did you mean '{country[0]}'? If not," if country else "Correct it. Or"
    log.warning(
        "'%s' is no ISO 639 language code, so it says nothing of how to tokenise the text. "
        "%s a study can set `tokenizer` and `truecase` for it under `text.languages`.",
        *(code, hint),
    )


def _likely(tag: str) -> list[str]:
    """Return CLDR's likeliest language, script and region for a tag, or nothing."""
    return LIKELY_SUBTAGS[tag].split("-") if tag in LIKELY_SUBTAGS else []


def _stated_script(code: str) -> str | None:
    return next((tag.title() for tag in subtags(code)[1:2] if re.fullmatch("[a-z]{4}", tag)), None)


def script(code: str) -> str:
    """Return the script that a code states, or else its likeliest, or else Latin."""
    language, *rest = subtags(code)
    tags = [*(f"{language}-{region.upper()}" for region in rest), language]
    found = filter(None, map(_likely, [*tags, MACROLANGUAGES.get(language, "")]))
    return _stated_script(code) or next((tag[1] for tag in found), "Latn")


def known_scripts(code: str) -> list[str]:
    """Return the script that a code states, or else all that its language has in some region."""
    if stated := _stated_script(code):
        return [stated]
    prefix = f"{subtags(code)[0]}-"
    tags = (tag for tag in LIKELY_SUBTAGS.values() if tag.startswith(prefix))
    return list(dict.fromkeys(tag.split("-")[1] for tag in tags))


def script_name(script: str) -> str:
    return langcodes.Language.make(script=script).script_name() or script


def resolved(language: Language) -> Language:
    """Fill in the tokeniser, and whether to truecase, where the user has not said."""
    if language.tokenizer is not None and language.truecase is not None:
        return language
    code = language.code
    if not language.repair and _stated_script(code) != "Latn":
        # The original tools go by the language alone.
        code = base(code)
    written = script(code)
    suited = (name for name, scripts in _SCRIPTS_BY_TOKENIZER.items() if written in scripts.split())
    tokenizer: Any = next(suited, "moses")
    if written == "Arab" and base(code) in _INDIC_IN_ARABIC_SCRIPT:
        tokenizer = "indic"
    return replace(
        language,
        tokenizer=language.tokenizer or ("kytea" if language.kytea_model else tokenizer),
        truecase=written in _CASED_SCRIPTS if language.truecase is None else language.truecase,
    )


def token_limit(language: Language, max_tokens: int | None) -> int:
    """Return the most tokens that a training sentence may have, if the user has not said."""
    if max_tokens is not None:
        return max_tokens
    return MAX_CHARACTERS if resolved(language).tokenizer == "characters" else MAX_WORDS


def looks_unsegmented(lines: Sequence[str]) -> bool:
    """Tell whether text in a script without spaces has longer tokens than its words can be."""
    tokens = (token for line in lines[:1000] for token in line[:1000].split())
    # A Chinese or Japanese character says about as much as two letters of Thai.
    sizes = [len(_UNSPACED.findall(token)) + len(_WIDE.findall(token)) for token in tokens]
    unspaced = list(filter(None, sizes))
    return sum(unspaced) > max(8 * len(unspaced), len(sizes))


def refuse_unsegmented(lines: Sequence[str], name: str, option: str) -> None:
    if looks_unsegmented(lines):
        raise UserError(
            f"{name} is not segmented into words, so a whole clause would count as one. Give it as "
            f"raw text, and its language's ISO 639 code, such as ja, with {option}."
        )
