"""A language's commonest words and its letters, to warn when a model gets another language."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

_SENTENCES = 20_000
_COMMON = 100
_MIN_EXPECTED = 8
"""With fewer common words than this to expect, their absence may be chance."""


def _words(sentences: Iterable[Sequence[str]]) -> Iterator[str]:
    tokens = itertools.chain.from_iterable(itertools.islice(sentences, _SENTENCES))
    return (token.lower() for token in tokens if token[0].isalpha())


@dataclass(frozen=True)
class Profile:
    common: list[str]
    share: float
    """The share of running words that are among the common ones."""
    letters: str

    @classmethod
    def learn(cls, sentences: Iterable[Sequence[str]]) -> Self:
        counts = Counter(_words(sentences))
        common = dict(counts.most_common(_COMMON))
        share = sum(common.values()) / max(1, counts.total())
        return cls(list(common), round(share, 3), "".join(sorted(set("".join(counts)))))

    def fits(self, sentences: Iterable[Sequence[str]]) -> bool:
        """Tell whether text has this script, and a fifth of the common words that it should."""
        words, common = list(_words(sentences)), set(self.common)
        if sum(word[0] in self.letters for word in words) < len(words) / 4:
            return False
        expected = self.share * len(words)
        return expected < _MIN_EXPECTED or sum(w in common for w in words) >= expected / 5
