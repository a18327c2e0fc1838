"""The demo's corpus: English and Kannada from one small synchronous grammar, with true links.

Its lexicon is model-labelled: no speaker of Kannada has checked it.

Each rule builds a phrase in both languages at once. Adverbials move freely and independently in
the two, and a place may describe a noun or the verb, so no model can always restore the order.
"""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wordorder.errors import UserError
from wordorder.util.language_codes import base

_U = "ು"  # a final u, which gives way to a suffix's vowel

CASES = ("nominative", "accusative", "dative", "genitive", "locative")
_DECLENSIONS = {
    "man": "ನು ನನ್ನು ನಿಗೆ ನ ನಲ್ಲಿ",
    "men": "ರು ರನ್ನು ರಿಗೆ ರ ರಲ್ಲಿ",
    "women": "ಯರು ಯರನ್ನು ಯರಿಗೆ ಯರ ಯರಲ್ಲಿ",
    "things": "ಗಳು ಗಳನ್ನು ಗಳಿಗೆ ಗಳ ಗಳಲ್ಲಿ",
    "a": "- ವನ್ನು ಕ್ಕೆ ದ ದಲ್ಲಿ",
    "i or e": "- ಯನ್ನು ಗೆ ಯ ಯಲ್ಲಿ",
    "u": "ು ನ್ನು ಿಗೆ ಿನ ಿನಲ್ಲಿ",
}
# A verb's endings, by the pronoun that could stand for its subject.
_PAST = {"I": "ೆನು", "we": "ೆವು", "he": "ನು", "she": "ಳು", "they": "ರು", "those": "ವು"}
_NON_PAST = {
    "I": "ತ್ತೇನೆ", "we": "ತ್ತೇವೆ", "he": "ತ್ತಾನೆ", "she": "ತ್ತಾಳೆ", "they": "ತ್ತಾರೆ",
    "it": "ತ್ತದೆ", "those": "ತ್ತವೆ",
}  # fmt: skip
Word = tuple[str, object]  # the spelling, and a meaning that only its translations share
AlignedPair = tuple[list[str], list[str], list[tuple[int, int]]]

_ENGLISH_WORDS = range(4, 17)


class Noun(NamedTuple):
    english: str
    kannada: str
    kind: str

    @property
    def human(self) -> bool:
        return self.kind in ("man", "woman")

    def agreement(self, plural: bool) -> str:
        if plural:
            return "they" if self.human else "those"
        return {"man": "he", "woman": "she"}.get(self.kind, "it")

    def decline(self, case: str, plural: bool) -> str:
        stem = self.kannada
        if plural:
            declension = {"man": "men", "woman": "women"}.get(self.kind, "things")
        elif self.kind == "man":
            declension = "man"
        elif stem.endswith(_U):
            stem, declension = stem.removesuffix(_U), "u"
        else:
            declension = "i or e" if stem.endswith(("ಿ", "ೆ")) else "a"
        return stem + _DECLENSIONS[declension].split()[CASES.index(case)].strip("-")


class Verb(NamedTuple):
    english: str
    english_past: str
    stem: str
    past_stem: str  # also the relative participle: "who saw"
    neuter_past: str
    subjects: tuple[str, ...]
    objects: tuple[str, ...] = ()
    goals: tuple[str, ...] = ()

    def conjugate(self, tense: str, agreement: str) -> tuple[str, str]:
        """Return the English words and the Kannada word."""
        if tense == "future":
            return f"will {self.english}", self.stem + _NON_PAST[agreement]
        if tense == "negative":
            return f"did not {self.english}", self.stem.removesuffix(_U) + "ಲಿಲ್ಲ"
        if agreement == "it":
            return self.english_past, self.neuter_past
        return self.english_past, self.past_stem + _PAST[agreement]


def _pairs(entries: str) -> list[tuple[str, str]]:
    words = entries.split()
    return list(zip(words[::2], words[1::2], strict=True))


# Only nouns whose English plural is a plain -s.
_NOUNS = {
    "man": "boy ಹುಡುಗ farmer ರೈತ king ರಾಜ teacher ಶಿಕ್ಷಕ doctor ವೈದ್ಯ soldier ಸೈನಿಕ driver ಚಾಲಕ",
    "woman": "girl ಹುಡುಗಿ queen ರಾಣಿ singer ಗಾಯಕಿ dancer ನರ್ತಕಿ writer ಲೇಖಕಿ friend ಗೆಳತಿ",
    "animal": "dog ನಾಯಿ cat ಬೆಕ್ಕು elephant ಆನೆ horse ಕುದುರೆ monkey ಕೋತಿ goat ಮೇಕೆ rabbit ಮೊಲ",
    "food": "fruit ಹಣ್ಣು banana ಬಾಳೆಹಣ್ಣು egg ಮೊಟ್ಟೆ apple ಸೇಬು vegetable ತರಕಾರಿ",
    "text": "book ಪುಸ್ತಕ letter ಪತ್ರ poem ಕವಿತೆ novel ಕಾದಂಬರಿ article ಲೇಖನ",
    "thing": "ball ಚೆಂಡು bag ಚೀಲ lamp ದೀಪ chair ಕುರ್ಚಿ basket ಬುಟ್ಟಿ picture ಚಿತ್ರ ring ಉಂಗುರ",
    "building": "house ಮನೆ school ಶಾಲೆ temple ದೇವಾಲಯ shop ಅಂಗಡಿ garden ತೋಟ palace ಅರಮನೆ",
    "area": "village ಹಳ್ಳಿ forest ಕಾಡು market ಮಾರುಕಟ್ಟೆ field ಹೊಲ town ಪಟ್ಟಣ",
}
NOUNS = {kind: [Noun(*pair, kind) for pair in _pairs(entries)] for kind, entries in _NOUNS.items()}

PEOPLE = ("man", "woman")
BEINGS = (*PEOPLE, "animal")
GOODS = ("food", "text", "thing")
PLACES = ("building", "area")

VERBS = [
    Verb("see", "saw", "ನೋಡು", "ನೋಡಿದ", "ನೋಡಿತು", BEINGS, BEINGS + GOODS),
    Verb("seek", "sought", "ಹುಡುಕು", "ಹುಡುಕಿದ", "ಹುಡುಕಿತು", BEINGS, BEINGS + GOODS),
    Verb("call", "called", "ಕರೆಯು", "ಕರೆದ", "ಕರೆಯಿತು", PEOPLE, BEINGS),
    Verb("praise", "praised", "ಹೊಗಳು", "ಹೊಗಳಿದ", "ಹೊಗಳಿತು", PEOPLE, PEOPLE),
    Verb("follow", "followed", "ಹಿಂಬಾಲಿಸು", "ಹಿಂಬಾಲಿಸಿದ", "ಹಿಂಬಾಲಿಸಿತು", BEINGS, BEINGS),
    Verb("eat", "ate", "ತಿನ್ನು", "ತಿಂದ", "ತಿಂದಿತು", BEINGS, ("food",)),
    Verb("read", "read", "ಓದು", "ಓದಿದ", "ಓದಿತು", PEOPLE, ("text",)),
    Verb("write", "wrote", "ಬರೆಯು", "ಬರೆದ", "ಬರೆಯಿತು", PEOPLE, ("text",)),
    Verb("buy", "bought", "ಖರೀದಿಸು", "ಖರೀದಿಸಿದ", "ಖರೀದಿಸಿತು", PEOPLE, GOODS),
    Verb("sell", "sold", "ಮಾರು", "ಮಾರಿದ", "ಮಾರಿತು", PEOPLE, GOODS),
    Verb("bring", "brought", "ತರು", "ತಂದ", "ತಂದಿತು", BEINGS, GOODS),
    Verb("give", "gave", "ಕೊಡು", "ಕೊಟ್ಟ", "ಕೊಟ್ಟಿತು", PEOPLE, GOODS, PEOPLE),
    Verb("show", "showed", "ತೋರಿಸು", "ತೋರಿಸಿದ", "ತೋರಿಸಿತು", PEOPLE, GOODS, PEOPLE),
    Verb("send", "sent", "ಕಳುಹಿಸು", "ಕಳುಹಿಸಿದ", "ಕಳುಹಿಸಿತು", PEOPLE, GOODS, PEOPLE + PLACES),
    Verb("go", "went", "ಹೋಗು", "ಹೋದ", "ಹೋಯಿತು", BEINGS, goals=PLACES),
    Verb("come", "came", "ಬರು", "ಬಂದ", "ಬಂದಿತು", BEINGS, goals=PLACES),
    Verb("run", "ran", "ಓಡು", "ಓಡಿದ", "ಓಡಿತು", BEINGS, goals=PLACES),
    Verb("sleep", "slept", "ಮಲಗು", "ಮಲಗಿದ", "ಮಲಗಿತು", BEINGS),
]

PRONOUNS = _pairs("I ನಾನು we ನಾವು he ಅವನು she ಅವಳು they ಅವರು")
DEMONSTRATIVES = _pairs("this ಈ that ಆ")
NUMBERS = _pairs("two ಎರಡು three ಮೂರು four ನಾಲ್ಕು")
HUMAN_NUMBERS = _pairs("two ಇಬ್ಬರು three ಮೂವರು four ನಾಲ್ವರು")
HUMAN_ADJECTIVES = _pairs("good ಒಳ್ಳೆಯ poor ಬಡ rich ಶ್ರೀಮಂತ famous ಪ್ರಸಿದ್ಧ tall ಎತ್ತರದ")
ADJECTIVES = _pairs("big ದೊಡ್ಡ small ಚಿಕ್ಕ new ಹೊಸ old ಹಳೆಯ beautiful ಸುಂದರ")
MANNERS = _pairs("quickly ಬೇಗನೆ slowly ನಿಧಾನವಾಗಿ happily ಸಂತೋಷದಿಂದ secretly ರಹಸ್ಯವಾಗಿ again ಮತ್ತೆ")
PAST_TIMES = _pairs("yesterday ನಿನ್ನೆ today ಇಂದು then ಆಗ")
FUTURE_TIMES = _pairs("tomorrow ನಾಳೆ today ಇಂದು later ನಂತರ")
# Each preposition's case, and the postposition that follows if the case alone will not do.
ADPOSITIONS = {
    "to": ("dative", ""),
    "of": ("genitive", ""),
    "in": ("locative", ""),
    "near": ("genitive", "ಹತ್ತಿರ"),
    "behind": ("genitive", "ಹಿಂದೆ"),
    "with": ("genitive", "ಜೊತೆ"),
}
WHICH_IS = "ಇರುವ"


@dataclass(frozen=True)
class _Phrase:
    english: tuple[Word, ...] = ()
    kannada: tuple[Word, ...] = ()

    def __add__(self, other: "_Phrase") -> "_Phrase":
        """Join two phrases in the same order in both languages."""
        return _Phrase(self.english + other.english, self.kannada + other.kannada)

    def then(self, other: "_Phrase") -> "_Phrase":
        """Join a head and what depends on it, which follows in English and precedes in Kannada."""
        return _Phrase(self.english + other.english, other.kannada + self.kannada)


def _words(english: str, kannada: str = "") -> _Phrase:
    meaning = object()
    return _Phrase(
        tuple((word, meaning) for word in english.split()),
        tuple((word, meaning) for word in kannada.split()),
    )


class _Grammar:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _one_of(self, entries: Sequence[tuple[str, str]]) -> _Phrase:
        return _words(*self._random.choice(entries))

    def _noun(self, kinds: Sequence[str]) -> Noun:
        return self._random.choice(NOUNS[self._random.choice(kinds)])

    def sentence(self) -> _Phrase:
        verb = self._random.choice(VERBS)
        tense = self._random.choice(["past", "past", "past", "future", "negative"])
        subject, agreement = self._subject(verb)
        complements, adverbials = self._complements(verb), self._adverbials(tense)

        english = [subject, _words(*verb.conjugate(tense, agreement)), *complements]
        # Kannada ends in the verb, and leans towards the mirror image of English before it.
        kannada = [subject, *reversed(complements), english[1]]
        if len(complements) == 2 and self._chance(0.3):
            kannada[1:3] = complements
        for adverbial in adverbials:
            fronted = self._chance(0.2)
            english.insert(0 if fronted else len(english), adverbial)
            slots = range(0 if fronted or self._chance(0.2) else 1, len(kannada))
            kannada.insert(self._random.choice(slots), adverbial)
        return _Phrase(sum(english, _Phrase()).english, sum(kannada, _Phrase()).kannada)

    def _subject(self, verb: Verb) -> tuple[_Phrase, str]:
        if self._chance(0.2):
            pronoun, translation = self._random.choice(PRONOUNS)
            return _words(pronoun, translation), pronoun
        noun, plural = self._noun(verb.subjects), self._chance(0.25)
        return self._noun_phrase(noun, "nominative", plural, True), noun.agreement(plural)

    def _complements(self, verb: Verb, nested: bool = False) -> list[_Phrase]:
        phrases = []
        if verb.objects:
            noun, plural = self._noun(verb.objects), self._chance(0.25)
            phrases.append(self._noun_phrase(noun, "accusative", plural, not nested))
        if verb.goals:
            phrases.append(self._adpositional("to", verb.goals))
        return phrases

    def _adverbials(self, tense: str) -> list[_Phrase]:
        times = FUTURE_TIMES if tense == "future" else PAST_TIMES
        choices = [
            (self._one_of(MANNERS), 0.35),
            (self._one_of(times), 0.4),
            (self._place(), 0.35),
            (self._adpositional("with", PEOPLE), 0.15),
        ]
        self._random.shuffle(choices)
        return [phrase for phrase, probability in choices if self._chance(probability)]

    def _place(self) -> _Phrase:
        return self._adpositional(self._random.choice(["in", "near", "behind"]), PLACES)

    def _adpositional(self, preposition: str, kinds: Sequence[str]) -> _Phrase:
        case, postposition = ADPOSITIONS[preposition]
        # With no postposition, the preposition is linked to the noun, whose suffix translates it.
        noun = self._noun(kinds)
        marker = "" if postposition else preposition
        phrase = self._noun_phrase(noun, case, self._chance(0.15), False, marker)
        return _words(preposition, postposition).then(phrase) if postposition else phrase

    def _noun_phrase(
        self, noun: Noun, case: str, plural: bool, may_branch: bool, preposition: str = ""
    ) -> _Phrase:
        head = _words(noun.english + "s" * plural, noun.decline(case, plural))
        phrase = head
        if self._chance(0.3):
            adjectives = HUMAN_ADJECTIVES if noun.human else ADJECTIVES
            phrase = self._one_of(adjectives) + phrase
        phrase = self._determiner(noun, plural, phrase.english[0][0]) + phrase
        if may_branch and self._chance(0.35):
            phrase = phrase.then(self._description(noun))
        if preposition:
            phrase = _Phrase(((preposition, head.kannada[0][1]),)) + phrase
        return phrase

    def _determiner(self, noun: Noun, plural: bool, next_word: str) -> _Phrase:
        if self._chance(0.6):
            return _words("the")
        if plural:
            return self._one_of(HUMAN_NUMBERS if noun.human else NUMBERS)
        if self._chance(0.4):
            return self._one_of(DEMONSTRATIVES)
        return _words("an" if next_word[0] in "aeiou" else "a")

    def _description(self, noun: Noun) -> _Phrase:
        """Say where the noun is, whose it is, what it did or what was done to it."""
        if self._chance(0.35):
            return self._place() + _words("", WHICH_IS)
        if not noun.human and self._chance(0.3):
            return self._adpositional("of", PEOPLE)
        if noun.kind in BEINGS:
            verb = self._random.choice([v for v in VERBS if noun.kind in v.subjects])
            clause = _words(verb.english_past, verb.past_stem)
            for complement in self._complements(verb, nested=True):
                clause = clause.then(complement)
        else:
            verb = self._random.choice([v for v in VERBS if noun.kind in v.objects])
            doer = self._noun_phrase(self._noun(verb.subjects), "nominative", False, False)
            clause = doer + _words(verb.english_past, verb.past_stem)
        return _words("who" if noun.human else "that") + clause


def _aligned(sentence: _Phrase) -> AlignedPair:
    english, kannada = [w for w, _ in sentence.english], [w for w, _ in sentence.kannada]
    english[0] = english[0].capitalize()
    positions = {meaning: j for j, (_, meaning) in enumerate(sentence.kannada)}
    links = [(i, positions[m]) for i, (_, m) in enumerate(sentence.english) if m in positions]
    return english, kannada, links


def generate_aligned(n: int, seed: int) -> Iterator[AlignedPair]:
    """Yield English tokens, Kannada tokens and their (English, Kannada) links, not truecased."""
    sentences = iter(_Grammar(seed).sentence, None)
    fitting = (sentence for sentence in sentences if len(sentence.english) in _ENGLISH_WORDS)
    return (_aligned(sentence + _words(".", ".")) for sentence in itertools.islice(fitting, n))


def _raw(tokens: list[str]) -> str:
    return " ".join(tokens[:-1]) + tokens[-1]


def generate(n: int, seed: int, languages: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield `generate_aligned`'s pairs as raw text, the sides in the order of `languages`."""
    codes = [base(language) for language in languages]
    if sorted(codes) != ["en", "kn"]:
        raise UserError(
            f"`generate:` writes English and Kannada only, not {' and '.join(languages)}. "
            "Set `languages: [en, kn]`, or give the corpus your own files."
        )
    pairs = ((_raw(english), _raw(kannada)) for english, kannada, _ in generate_aligned(n, seed))
    return pairs if codes[0] == "en" else ((kannada, english) for english, kannada in pairs)
