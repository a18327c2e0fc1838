"""The demo's English and Kannada words, and their inflection.

The entries are model-labelled: no speaker of Kannada has checked them.
"""

from typing import NamedTuple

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
