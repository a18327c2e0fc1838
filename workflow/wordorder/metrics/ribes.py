"""RIBES (Isozaki et al., 2010): how well the words that two sentences share agree in order."""

import bisect
import math
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

ALPHA = 0.25  # the weight of the precision
BETA = 0.10  # the weight of the brevity penalty


def _suffix_automaton(text: Sequence[Hashable]) -> tuple[list[int], list[int], list[int]]:
    """Return each prefix's state, and each state's suffix link and greatest length.

    A state stands for the n-grams that end at the same places. Its link is the state of their
    longest suffix that ends elsewhere too. State 0 is the empty n-gram's.
    """
    prefixes, links, lengths = [0], [-1], [0]
    arcs: list[dict[Hashable, int]] = [{}]
    for word in text:
        state, new = prefixes[-1], len(arcs)
        prefixes.append(new)
        arcs.append({})
        links.append(0)
        lengths.append(lengths[state] + 1)
        while state >= 0 and word not in arcs[state]:
            arcs[state][word] = new
            state = links[state]
        if state < 0:
            continue
        old = links[new] = arcs[state][word]
        if lengths[old] > lengths[state] + 1:
            clone = len(arcs)
            arcs.append(arcs[old].copy())
            links.append(links[old])
            lengths.append(lengths[state] + 1)
            links[old] = links[new] = clone
            while state >= 0 and arcs[state][word] == old:
                arcs[state][word] = clone
                state = links[state]
    return prefixes[1:], links, lengths


def _unique_endings(
    hypothesis: Sequence[str], reference: Sequence[str]
) -> Iterator[tuple[int, int, int]]:
    """Yield (i, j, n) for the shortest n-gram that ends at word i and at word j, and nowhere else.

    Trying each n in turn would take minutes on a long line that repeats itself.
    """
    # The numbers equal no word. So no prefix occurs twice, and no match spans both sentences.
    prefixes, links, lengths = _suffix_automaton([0, *hypothesis, 1, *reference])
    children = Counter(links)
    ours = {links[state]: i for i, state in enumerate(prefixes[1 : len(hypothesis) + 1])}
    for j, state in enumerate(prefixes[len(hypothesis) + 2 :]):
        if (shared := links[state]) in ours and children[shared] == 2:
            yield ours[shared], j, lengths[links[shared]] + 1


def word_ranks(hypothesis: Sequence[str], reference: Sequence[str]) -> list[int]:
    """Return the reference position of each hypothesis word that can be matched.

    A word is matched through the shortest n-gram that ends with it, or else starts with it, and
    occurs exactly once in each sentence.
    """
    matches = {i: (n, j) for i, j, n in _unique_endings(hypothesis, reference)}
    for i, j, n in _unique_endings(hypothesis[::-1], reference[::-1]):
        i, j = len(hypothesis) - 1 - i, len(reference) - 1 - j
        if i not in matches or n < matches[i][0]:
            matches[i] = n, j
    return [matches[i][1] for i in sorted(matches)]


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
