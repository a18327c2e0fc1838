"""The demo's corpus: English and Kannada from one small synchronous grammar, with true links.

Each rule builds a phrase in both languages at once. Adverbials move freely and independently in
the two, and a place may describe a noun or the verb, so no model can always restore the order.
"""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wordorder.errors import UserError
from wordorder.sources.demo import lexicon
from wordorder.sources.demo.lexicon import Noun, Verb
from wordorder.util.language_codes import base

Word = tuple[str, object]  # the spelling, and a meaning that only its translations share
AlignedPair = tuple[list[str], list[str], list[tuple[int, int]]]

_ENGLISH_WORDS = range(4, 17)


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
        return self._random.choice(lexicon.NOUNS[self._random.choice(kinds)])

    def sentence(self) -> _Phrase:
        verb = self._random.choice(lexicon.VERBS)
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
            pronoun, translation = self._random.choice(lexicon.PRONOUNS)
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
        times = lexicon.FUTURE_TIMES if tense == "future" else lexicon.PAST_TIMES
        choices = [
            (self._one_of(lexicon.MANNERS), 0.35),
            (self._one_of(times), 0.4),
            (self._place(), 0.35),
            (self._adpositional("with", lexicon.PEOPLE), 0.15),
        ]
        self._random.shuffle(choices)
        return [phrase for phrase, probability in choices if self._chance(probability)]

    def _place(self) -> _Phrase:
        return self._adpositional(self._random.choice(["in", "near", "behind"]), lexicon.PLACES)

    def _adpositional(self, preposition: str, kinds: Sequence[str]) -> _Phrase:
        case, postposition = lexicon.ADPOSITIONS[preposition]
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
            adjectives = lexicon.HUMAN_ADJECTIVES if noun.human else lexicon.ADJECTIVES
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
            return self._one_of(lexicon.HUMAN_NUMBERS if noun.human else lexicon.NUMBERS)
        if self._chance(0.4):
            return self._one_of(lexicon.DEMONSTRATIVES)
        return _words("an" if next_word[0] in "aeiou" else "a")

    def _description(self, noun: Noun) -> _Phrase:
        """Say where the noun is, whose it is, what it did or what was done to it."""
        if self._chance(0.35):
            return self._place() + _words("", lexicon.WHICH_IS)
        if not noun.human and self._chance(0.3):
            return self._adpositional("of", lexicon.PEOPLE)
        if noun.kind in lexicon.BEINGS:
            verb = self._random.choice([v for v in lexicon.VERBS if noun.kind in v.subjects])
            clause = _words(verb.english_past, verb.past_stem)
            for complement in self._complements(verb, nested=True):
                clause = clause.then(complement)
        else:
            verb = self._random.choice([v for v in lexicon.VERBS if noun.kind in v.objects])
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
