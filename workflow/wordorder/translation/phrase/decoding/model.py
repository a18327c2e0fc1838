"""A phrase table joined to a language model, which gives phrase pairs their features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordorder.lm.arpa import UNKNOWN
from wordorder.lm.ngram import LanguageModel, open_language_model
from wordorder.lm.ngram_scores import NO_CONTEXT, walk
from wordorder.text.normalise import escape
from wordorder.translation.phrase.features import (
    DISTORTION,
    PHRASES,
    TRANSLATION,
    UNKNOWN_WORDS,
    WORDS,
)
from wordorder.translation.phrase.table.phrase_index import (
    MAX_PHRASE_LEN,
    PhraseTable,
    from_decimals,
)
from wordorder.util.arrays import Array
from wordorder.util.files import PathLike
from wordorder.util.jit import kernel

# Moses' cost of a copied word, and its floor under every log probability.
_LOWEST_SCORE = -100.0
_SAMPLE = 1000

# In place of a row of the phrase table: the source word stays as it is.
COPY = -1

_TARGET = np.dtype(
    [
        ("start", np.int64),  # where its words lie in `words`
        ("end", np.int64),
        ("lm", np.float64),  # their log probability with nothing before them
        ("state", np.int64),  # and the state that they then leave
    ],
    align=True,
)


class Entries(NamedTuple):
    """Phrase pairs as the search needs them. `targets` and `features` have a row for each."""

    targets: Array
    features: Array  # all but DISTORTION and LM, with a score for every orientation
    words: Array  # as `PhraseModel.number` numbers them
    lm_words: Array  # the same, numbered by the language model

    def select(self, rows: Array) -> "Entries":
        return self._replace(targets=self.targets.take(rows), features=self.features[rows])


@kernel
def _score_alone(lm: LanguageModel, words: Array, targets: Array) -> None:
    for i in range(len(targets)):
        target = targets[i]
        target.lm, target.state = walk(lm, NO_CONTEXT, words, target.start, target.end)


class PhraseModel:
    def __init__(self, table: PathLike, language_model: PathLike) -> None:
        self.table = PhraseTable(table)
        self.lm, self._lm_vocabulary = open_language_model(language_model)
        # Each target word's number in the language model, plus 1, once it has been asked for.
        self._renumbered = np.zeros(len(self.table.targets), np.int32)

    def number(self, words: Sequence[str], sentence: Sequence[str]) -> Array:
        """Number the words that may be in a translation of `sentence`, and give the rest 0.

        The table's target words come first, and then the sentence's own, which may be copied.
        """
        numbers = self.table.targets.numbers(words)
        for i in np.flatnonzero(numbers == 0).tolist():
            if words[i] in sentence:
                numbers[i] = len(self.table.targets) + sentence.index(words[i])
        return numbers

    def spell(self, numbers: Array, sentence: Sequence[str]) -> list[str]:
        size = len(self.table.targets)
        listed = iter(self.table.targets.words(numbers[numbers < size]))
        return [next(listed) if n < size else sentence[n - size] for n in numbers.tolist()]

    def _lm_numbers(self, words: Sequence[str]) -> Array:
        return self._lm_vocabulary.numbers(map(escape, words))

    def _renumber(self, words: Array) -> Array:
        """Turn the numbers of the table's target words into the language model's."""
        if len(new := np.unique(words[self._renumbered.take(words) == 0])):
            self._renumbered[new] = self._lm_numbers(self.table.targets.words(new)) + 1
        return self._renumbered.take(words) - 1

    def unknown_share(self) -> float:
        """Estimate how much of the table's target text the language model has never seen."""
        words = self.table.entries["target"][:: len(self.table.entries) // _SAMPLE + 1]
        unknown = self._renumber(words[words > 0]) == UNKNOWN
        return np.count_nonzero(unknown) / max(len(unknown), 1)

    def read(
        self, rows: Array, copied: Sequence[str] = (), sentence: Sequence[str] = ()
    ) -> Entries:
        """Fetch rows of the table. Each COPY among them stands for the next word of `copied`."""
        copies = rows == COPY
        found = self.table.entries.take(rows[~copies])
        words = np.zeros((len(rows), MAX_PHRASE_LEN), np.int32)
        words[~copies] = found["target"]
        lm_words = self._renumber(words)
        if copied:
            words[copies, 0] = self.number(copied, sentence)
            lm_words[copies, 0] = self._lm_numbers(copied)
        lengths = np.count_nonzero(words, axis=1)

        targets = np.empty(len(rows), _TARGET)
        targets["start"] = np.arange(len(rows)) * MAX_PHRASE_LEN
        targets["end"] = targets["start"] + lengths
        _score_alone(self.lm, lm_words.ravel(), targets)

        features = np.zeros((len(rows), DISTORTION), np.float32)
        features[copies, UNKNOWN_WORDS] = _LOWEST_SCORE
        features[:, WORDS], features[:, PHRASES] = -lengths, 1
        probabilities = from_decimals(found["probabilities"])
        features[~copies, TRANSLATION:] = np.log(probabilities.clip(min=np.exp(_LOWEST_SCORE)))
        return Entries(targets, features, words.ravel(), lm_words.ravel())
