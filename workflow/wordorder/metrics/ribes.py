"""RIBES (Isozaki et al., 2010): how well the words that two sentences share agree in order."""

import bisect
import itertools
import math
from collections import Counter
from collections.abc import Hashable, Sequence

ALPHA = 0.25  # the weight of the precision
BETA = 0.10  # the weight of the brevity penalty


def _lengthen(
    grams: Sequence[Hashable], words: Sequence[str], numbers: dict[Hashable, int]
) -> list[int]:
    """Number the n-grams that are one word longer, so that long ones stay cheap to compare."""
    following = words[len(words) - len(grams) + 1 :]
    return [numbers.setdefault(pair, len(numbers)) for pair in zip(grams, following, strict=False)]


def word_ranks(hypothesis: Sequence[str], reference: Sequence[str]) -> list[int]:
    """Return the reference position of each hypothesis word that can be matched.

    A word is matched through the shortest n-gram that ends with it, or else starts with it, and
    occurs exactly once in each sentence.
    """
    ranks: dict[int, int] = {}
    pending: Sequence[int] = range(len(hypothesis))
    # Element i stands for the n-gram from word i to word i + reach.
    ours: Sequence[Hashable] = hypothesis
    theirs: Sequence[Hashable] = reference
    for reach in itertools.count():
        our_counts, their_counts = Counter(ours), Counter(theirs)
        ambiguous = set()
        for i in pending:
            for start in i - reach, i:
                if 0 <= start < len(ours) and (gram := ours[start]) in their_counts:
                    if our_counts[gram] == their_counts[gram] == 1:
                        ranks[i] = theirs.index(gram) + i - start
                        break
                    ambiguous.add(i)
        if not (pending := list(ambiguous.difference(ranks))):
            break
        numbers: dict[Hashable, int] = {}
        ours, theirs = _lengthen(ours, hypothesis, numbers), _lengthen(theirs, reference, numbers)
    return [ranks[i] for i in sorted(ranks)]


def _ascending_share(ranks: Sequence[int]) -> float:
    """Return Kendall's τ on a scale from 0 to 1: the share of pairs that strictly ascend."""
    earlier: list[int] = []
    ascending = 0
    for rank in ranks:
        smaller = bisect.bisect_left(earlier, rank)
        earlier.insert(smaller, rank)
        ascending += smaller
    return ascending / math.comb(len(ranks), 2)


def ribes(hypothesis: Sequence[str], reference: Sequence[str]) -> float:
    """Score one sentence from 0 to 1. A corpus scores the mean of its sentences."""
    ranks = word_ranks(hypothesis, reference)
    if len(ranks) >= 2:
        order = _ascending_share(ranks)
    elif len(ranks) == len(reference) == 1:
        order = 1.0
    else:
        return 0.0
    precision = len(ranks) / len(hypothesis)
    brevity = min(1.0, math.exp(1 - len(reference) / len(hypothesis)))
    return order * precision**ALPHA * brevity**BETA
