"""One stack of the search, with recombination, and histogram and threshold pruning."""

from typing import Any, NamedTuple

import numpy as np

from wordorder.util.arrays import Array, int64
from wordorder.util.jit import inlined

NO_ARC = -1
NEW_HASH = int64(1)

# Hypotheses with the same coverage share a future cost, so a gap between their scores is more
# reliable than other gaps, and counts this much extra. Chosen by model score on dev text.
_DIVERSITY_PENALTY = 0.5
_COVERAGES = 1024

HYPOTHESIS = np.dtype(
    [
        ("score", np.float64),
        ("total", np.float64),  # with the estimate for the words that remain, and any penalty
        ("signature", np.int64),  # a hash of all that later scores depend on
        ("ahead", np.int64),  # bit k: the word at gap + k is translated
        ("gap", np.int32),  # the first word that is not
        ("start", np.int32),  # the source words of the last phrase
        ("end", np.int32),
        ("option", np.int32),
        ("state", np.int32),
        ("arc", np.int32),  # the best way here
        ("chain", np.int32),  # the next hypothesis in the same bucket
    ],
    align=True,
)

# One way to reach a hypothesis. The ways to each form a list, best first, linked by `worse`.
ARC = np.dtype(
    [("score", np.float64), ("previous", np.int32), ("option", np.int32), ("worse", np.int32)],
    align=True,
)

_FRONT_RUNNER = np.dtype([("coverage", np.int64), ("total", np.float64)])

_TALLY = np.dtype([("hypotheses", np.int64), ("arcs", np.int64), ("floor", np.float64)])


class Stack(NamedTuple):
    hypotheses: Array
    arcs: Array  # of the whole sentence
    buckets: Array  # a power of two of them
    leaders: Array  # a heap of the best totals, lowest on top, as long as the stack may be
    front_runners: Array  # the best total so far, by a hash of the words translated
    tally: Array  # one record; no total below its `floor` can survive
    beam: float  # how far below the best a total may lie, as a negative number


def new_stack(size: int, beam: float, offers: int) -> Stack:
    """Make a stack that keeps `size` hypotheses, and has room for the given number of offers."""
    buckets = np.empty(1 << (4 * size).bit_length(), np.int32)
    front_runners = np.zeros(_COVERAGES, _FRONT_RUNNER)
    room = np.empty(offers + 1, HYPOTHESIS), np.empty(2 * offers + 2, ARC)
    return Stack(*room, buckets, np.empty(size), front_runners, np.zeros(1, _TALLY), beam)


def with_more_arcs(stack: Stack) -> Stack:
    arcs, used = np.empty(2 * len(stack.arcs), ARC), stack.tally["arcs"][0]
    arcs[:used] = stack.arcs[:used]
    return stack._replace(arcs=arcs)


@inlined
def mix(signature: int, value: int) -> int:
    mixed = (signature + value) * 0x5851F42D4C957F2D
    return mixed ^ (mixed >> 29)


@inlined
def clear(stack: Stack) -> None:
    for i in range(len(stack.buckets)):
        stack.buckets[i] = -1
    for i in range(len(stack.leaders)):
        stack.leaders[i] = -np.inf
    stack.tally[0].hypotheses, stack.tally[0].floor = 0, -np.inf


@inlined
def _replace_lowest(heap: Array, value: float) -> None:
    place, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap):
            child += heap[child + 1] < heap[child]
        if heap[child] >= value:
            break
        heap[place] = heap[child]
        place, child = child, 2 * child + 1
    heap[place] = value


@inlined
def penalised(stack: Stack, coverage: int, total: float) -> float:
    """Lower a total that trails another for the same source words, to keep the stack varied."""
    front = stack.front_runners[coverage & (_COVERAGES - 1)]
    if front.coverage != coverage or total > front.total:
        front.coverage, front.total = coverage, total
    return total - _DIVERSITY_PENALTY * (front.total - total)


@inlined
def draft(stack: Stack) -> Any:
    """Return the free record, for the caller to fill in and then `offer`."""
    return stack.hypotheses[stack.tally[0].hypotheses]


@inlined
def offer(stack: Stack, previous: int) -> None:
    """Add the draft, whose total is above the floor, or merge it with its like."""
    tally, arcs, new = stack.tally[0], stack.arcs, draft(stack)
    number = tally.arcs
    tally.arcs += 1
    arc = arcs[number]
    arc.score, arc.previous, arc.option, arc.worse = new.score, previous, new.option, NO_ARC

    bucket = new.signature & (len(stack.buckets) - 1)
    like = stack.buckets[bucket]
    while like >= 0 and stack.hypotheses[like].signature != new.signature:
        like = stack.hypotheses[like].chain
    if like < 0:
        new.arc, new.chain = number, stack.buckets[bucket]
        stack.buckets[bucket] = tally.hypotheses
        tally.hypotheses += 1
        # A total only ever rises later, so the floor that this gives is safe.
        _replace_lowest(stack.leaders, new.total)
    elif new.score > stack.hypotheses[like].score:
        old = stack.hypotheses[like]
        arc.worse = old.arc
        old.score, old.total, old.arc = new.score, max(old.total, new.total), number
        old.start, old.option = new.start, new.option
    else:
        better = stack.hypotheses[like].arc
        while arcs[better].worse != NO_ARC and arcs[arcs[better].worse].score >= new.score:
            better = arcs[better].worse
        arc.worse, arcs[better].worse = arcs[better].worse, number
    tally.floor = max(tally.floor, stack.leaders[0], new.total + stack.beam)


@inlined
def keep_best(stack: Stack, kept: Array, origin: int) -> int:
    """Copy the survivors to `kept[origin:]`, best first; return how many there are."""
    tally, count = stack.tally[0], 0
    for i in range(tally.hypotheses):
        total = stack.hypotheses[i].total
        if total < tally.floor:
            continue
        # An insertion sort of numbers, in the buckets, which have done their work.
        place = count
        while place and stack.hypotheses[stack.buckets[place - 1]].total < total:
            stack.buckets[place] = stack.buckets[place - 1]
            place -= 1
        stack.buckets[place] = i
        count = min(count + 1, len(stack.leaders))
    for rank in range(count):
        kept[origin + rank] = stack.hypotheses[stack.buckets[rank]]
    return count
