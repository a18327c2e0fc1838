"""Stack search over one sentence's translation options (Koehn, Och and Marcu, 2003).

Stack n holds the best hypotheses that translate n source words. Most extensions are refused
without asking the language model, by an upper bound that is worked out once for each pair of an
option and the word before it. The bounds refuse nothing that would have stayed in the stack.

A hypothesis's coverage is its first gap and a few bits beyond, so sentences may have any length.
"""

from typing import Any, NamedTuple

import numpy as np

from wordorder.lm.arpa import BEGIN
from wordorder.lm.ngram import LanguageModel
from wordorder.lm.ngram_scores import SENTENCE_END, advance, ceiling, extension, full_backoff, walk
from wordorder.translation.phrase.decoding.stack import (
    HYPOTHESIS,
    NEW_HASH,
    NO_ARC,
    Stack,
    clear,
    draft,
    keep_best,
    mix,
    new_stack,
    offer,
    penalised,
    with_more_arcs,
)
from wordorder.translation.phrase.features import DISCONTINUOUS, MONOTONE, SWAP
from wordorder.util.arrays import Array, int64
from wordorder.util.jit import inlined, kernel

# A phrase's first word will have a context, so its estimate goes this share of the way from its
# probability alone to its probability in the best context. Chosen by model score on dev text.
_OPTIMISM = 0.2


class Options(NamedTuple):
    """A sentence's phrase pairs with their weighted scores.

    A phrase is first scored as if the next were discontinuous. The next one adds the difference.
    So hypotheses recombine even if they differ in the scores of orientations that cannot follow.
    `after` and `endings` have one more row, for the start of the sentence.
    """

    first: Array  # [start, n - 1] to [start, n] are the options for n words from start
    targets: Array
    scores: Array  # [option, orientation], without the language model
    after: Array  # [option, orientation of the next phrase]: what is then added
    refunds: Array  # what is added if no phrase follows
    endings: Array  # each option's last word, as a place in `last_words`
    last_words: Array
    words: Array  # what `targets` points into
    costs: Array  # [k, u]: what the first k source words would pay in all for going before word u
    later: Array  # [k, u]: the same for going before word u and all after it


class Rules(NamedTuple):
    distortion_limit: int
    stack_size: int
    beam: float
    distortion_weight: float
    lm_weight: float
    order_weight: float


class Lattice(NamedTuple):
    """What a search leaves. The complete hypotheses come best first."""

    hypotheses: Array
    arcs: Array
    complete: Array


class Bounds(NamedTuple):
    """The most that can be scored after each of the last words; filled in on demand."""

    known: Array  # [ending, start, n - 1]
    spans: Array  # [ending, start, n - 1, orientation]: by any of those options, in all
    extra: Array  # [ending, option]: from the language model and `after`
    joined: Array  # [ending, option]: whether the model has the bigram across the join


@inlined
def orientation(last_start: int, last_end: int, start: int, end: int) -> int:
    if start == last_end:
        return MONOTONE
    return SWAP if end == last_start else DISCONTINUOUS


@inlined
def _highest(scores: Array, row: int) -> float:
    return max(scores[row, MONOTONE], scores[row, SWAP], scores[row, DISCONTINUOUS])


@kernel
def _estimate_spans(lm: LanguageModel, options: Options, rules: Rules, future: Array) -> None:
    """Fill `future[start, end]` with the best score for those words, out of context."""
    size = len(options.first)
    for start in range(size - 1, -1, -1):
        for end in range(start + 1, size + 1):
            future[start, end] = -np.inf
        for length in range(1, min(options.first.shape[1] - 1, size - start) + 1):
            best = -np.inf
            for o in range(options.first[start, length - 1], options.first[start, length]):
                word = lm.ngrams[options.words[options.targets[o].start]]
                lm_score = options.targets[o].lm + _OPTIMISM * (word.ceiling - word.probability)
                score = _highest(options.scores, o) + _highest(options.after, o)
                best = max(best, score + rules.lm_weight * lm_score)
            for end in range(start + length, size + 1):
                future[start, end] = max(future[start, end], best + future[start + length, end])


@inlined
def _future_cost(future: Array, gap: int, ahead: int, end: int, distortion_weight: float) -> float:
    """Estimate the score of the words that remain, with the jumps that it takes to reach them."""
    size = len(future) - 1
    total, jumps, skipped = 0.0, abs(end - gap) if gap < size else 0, 0
    start = position = gap
    while ahead:
        if ahead & 1:
            total += future[start, position]
            start = position + 1
            skipped += 1
        else:
            jumps, skipped = jumps + skipped, 0
        ahead >>= 1
        position += 1
    if start < size:
        jumps += skipped
    return total + future[start, size] - distortion_weight * jumps


@inlined
def _order_cost(options: Options, start: int, end: int, gap: int, ahead: int) -> float:
    """Add up what a phrase pays for going before the words that remain after it."""
    cost, position = options.later[end, gap] - options.later[start, gap], gap
    while ahead:
        if ahead & 1:
            cost -= options.costs[end, position] - options.costs[start, position]
        ahead >>= 1
        position += 1
    return cost


@inlined
def _bound(
    lm: LanguageModel,
    options: Options,
    rules: Rules,
    bounds: Bounds,
    ending: int,
    start: int,
    length: int,
) -> None:
    word, span = options.last_words[ending], (ending, start, length - 1)
    bounds.known[span] = True
    for turn in range(3):
        bounds.spans[(*span, turn)] = -np.inf
    for o in range(options.first[start, length - 1], options.first[start, length]):
        target = options.targets[o]
        bounds.joined[ending, o] = extension(lm, word, options.words[target.start]) >= 0
        if bounds.joined[ending, o]:
            most = ceiling(lm, word, options.words, target.start, target.end)
        else:
            most = lm.ngrams[word].backoff + target.lm
        bounds.extra[ending, o] = most = rules.lm_weight * most + _highest(options.after, o)
        for turn in range(3):
            place = (*span, turn)
            bounds.spans[place] = max(bounds.spans[place], options.scores[o, turn] + most)


@inlined
def _extend(
    lm: LanguageModel,
    options: Options,
    rules: Rules,
    bounds: Bounds,
    future: Array,
    stack: Stack,
    last: Any,
    number: int,
    start: int,
    length: int,
) -> None:
    """Offer the stack what hypothesis `last`, stored as `number`, becomes with the given words."""
    end, gap = start + length, last.gap
    ahead = last.ahead | (((1 << length) - 1) << (start - gap))
    while ahead & 1:
        ahead >>= 1
        gap += 1
    final = gap == len(options.first)
    turn = orientation(int64(last.start), int64(last.end), start, end)
    base = last.score + options.after[last.option, turn]
    base -= rules.distortion_weight * abs(start - last.end)
    if rules.order_weight:
        base -= rules.order_weight * _order_cost(options, start, end, gap, ahead)
    future_cost = _future_cost(future, gap, ahead, end, rules.distortion_weight)

    tally, ending = stack.tally[0], options.endings[last.option]
    if not bounds.known[ending, start, length - 1]:
        _bound(lm, options, rules, bounds, ending, start, length)
    upper_bound = base + future_cost + bounds.spans[ending, start, length - 1, turn]
    if not final and upper_bound <= tally.floor:
        return

    can_go_on = end == gap or (gap < end < len(options.first) and not (ahead >> (end - gap)) & 1)
    can_swap = start > gap and not (ahead >> (start - 1 - gap)) & 1
    coverage = mix(mix(NEW_HASH, ahead), gap)
    place = mix(mix(coverage, end), start if can_swap else -1)
    context = int64(last.state)
    backoff = full_backoff(lm, context)
    for o in range(options.first[start, length - 1], options.first[start, length]):
        score = base + options.scores[o, turn] + (options.refunds[o] if final else 0.0)
        if score + future_cost + bounds.extra[ending, o] <= tally.floor:
            continue
        target = options.targets[o]
        if bounds.joined[ending, o]:
            lm_score, state = walk(lm, context, options.words, target.start, target.end)
        else:
            lm_score, state = backoff + target.lm, target.state
        if final:
            lm_score += advance(lm, state, SENTENCE_END)[0]
        score += rules.lm_weight * lm_score
        going_on = options.after[o, MONOTONE] if can_go_on and not final else 0.0
        swapping = options.after[o, SWAP] if can_swap else 0.0
        total = penalised(stack, coverage, score + future_cost + max(going_on, swapping, 0.0))
        if total > tally.floor:
            new = draft(stack)
            new.score, new.total = score, total
            new.signature = mix(mix(mix(place, state), int(going_on * 1e7)), int(swapping * 1e7))
            new.gap, new.ahead, new.start, new.end = gap, ahead, start, end
            new.option, new.state = o, state
            offer(stack, number)


@kernel
def _fill(
    lm: LanguageModel,
    options: Options,
    rules: Rules,
    bounds: Bounds,
    future: Array,
    stack: Stack,
    kept: Array,
    sizes: Array,
    resume: int,
) -> int:
    """Fill the stacks from number `resume` on; return where to resume if the arcs need room."""
    size, limit = len(options.first), rules.distortion_limit
    for covered in range(resume, size + 1):
        if stack.tally[0].arcs + len(stack.hypotheses) > len(stack.arcs):
            return covered
        clear(stack)
        # The best of each earlier stack go first, so that the floor rises early.
        for rank in range(rules.stack_size):
            for length in range(1, min(options.first.shape[1] - 1, covered) + 1):
                if rank >= sizes[covered - length]:
                    continue
                number = (covered - length) * rules.stack_size + rank
                last = kept[number]
                # As in Moses, a phrase must end within a jump of any gap that it leaves behind.
                furthest = min(last.gap + max(limit - length, 0), size - length)
                for start in range(last.gap, furthest + 1):
                    taken = (last.ahead >> (start - last.gap)) & ((1 << length) - 1)
                    listed = options.first[start, length - 1] < options.first[start, length]
                    if listed and not taken and abs(start - last.end) <= limit:
                        _extend(
                            lm, options, rules, bounds, future, stack, last, number, start, length
                        )
        sizes[covered] = keep_best(stack, kept, covered * rules.stack_size)
    return size + 1


def search(lm: LanguageModel, options: Options, rules: Rules) -> Lattice:
    size, counts = len(options.first), np.diff(options.first)
    future = np.zeros((size + 1, size + 1))
    _estimate_spans(lm, options, rules, future)

    spans = (len(options.last_words), *counts.shape)
    pairs = (len(options.last_words), len(options.targets))
    bounds = Bounds(
        np.zeros(spans, bool), np.empty((*spans, 3)), np.empty(pairs), np.empty(pairs, bool)
    )
    ways_on = int(counts.max(axis=0).sum()) * min(max(rules.distortion_limit, 1), size)
    stack = new_stack(rules.stack_size, rules.beam, rules.stack_size * ways_on)

    kept, sizes = np.empty((size + 1) * rules.stack_size, HYPOTHESIS), np.ones(size + 1, np.int64)
    kept[0] = 0
    kept[["option", "state", "arc"]][0] = len(options.targets), BEGIN, NO_ARC
    resume = 1
    while (resume := _fill(lm, options, rules, bounds, future, stack, kept, sizes, resume)) <= size:
        stack = with_more_arcs(stack)
    return Lattice(kept, stack.arcs, kept[size * rules.stack_size :][: sizes[size]])
