"""The intermediate language (IL): a target sentence's words in the order of its source."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence

from wordorder.align.links import Link, read_aligned
from wordorder.config.sections import Policy as Policy
from wordorder.config.sections import Study
from wordorder.errors import UserError
from wordorder.util.files import PathLike, write_json, writing

_DEFAULT = Policy()


def _linked_keys(links: Iterable[Link], policy: Policy) -> dict[int, float]:
    """Map each linked target position to its sort key."""
    sources: dict[int, set[int]] = {}
    for i, j in links:
        sources.setdefault(j, set()).add(i)
    if policy.key == "first":
        return {j: min(linked) for j, linked in sources.items()}
    return {j: sum(linked) / len(linked) for j, linked in sources.items()}


def source_ranks(length: int, links: Iterable[Link], policy: Policy) -> list[int | None]:
    """Return each target word's place in the source's order, as far as the links tell it.

    Places count from 0. Words that tie share one, and an unlinked word has None.
    """
    linked = _linked_keys(links, policy)
    ranks = {key: rank for rank, key in enumerate(sorted(set(linked.values())))}
    return [ranks[linked[j]] if j in linked else None for j in range(length)]


def sentence_seed(seed: int, words: Sequence[str]) -> str:
    """Seed a sentence by its words, so that its shuffle does not depend on its line number."""
    return f"{seed} {' '.join(words)}"


def il_order(
    words: Sequence[str], links: Iterable[Link], policy: Policy, seed: int | str | None
) -> list[int]:
    """Return the positions of a target's words, in the order of its IL."""
    linked = _linked_keys(links, policy)
    # Only `random()` is sure to give the same numbers in every version of Python.
    is_random = policy.ties == "shuffle" or "random" in (policy.key, policy.attach)
    draw, length = random.Random(seed).random if is_random else random.random, len(words)
    if policy.key == "random":
        return sorted(range(length), key=lambda _: draw())
    if policy.attach == "end":
        linked = {j: linked.get(j, math.inf) for j in range(length)}
    ties = [word if policy.ties == "spelling" else "" for word in words]
    shuffled = policy.ties == "shuffle"
    ranks = {j: (linked[j], draw() if shuffled else 0, ties[j]) for j in sorted(linked)}
    if policy.attach == "random":
        order = sorted(ranks, key=ranks.__getitem__)
        for j in range(length):
            if j not in linked:
                order.insert(int(draw() * (len(order) + 1)), j)
        return order
    forwards = policy.attach == "previous"
    key = (-math.inf if forwards else math.inf, 0.0, "")
    keys = [key] * length
    for j in range(length) if forwards else reversed(range(length)):
        keys[j] = key = ranks.get(j, key)
    return sorted(range(length), key=keys.__getitem__)


def _checked(link: Link, length: int) -> Link:
    try:
        i, j = (position.__index__() for position in link)
    except (AttributeError, TypeError, ValueError):
        raise UserError(
            f"{link!r} is not a link. Give pairs of integers, as in [(0, 2), (1, 3)]."
        ) from None
    if i < 0 or not 0 <= j < length:
        raise UserError(
            f"The link ({i}, {j}) lies outside a target of {length} words. "
            "Give (source, target) positions, counted from 0."
        )
    return i, j


def source_order(
    length: int, links: Iterable[Link], policy: Policy = _DEFAULT, seed: int | str | None = None
) -> list[int]:
    """Return the target's positions, sorted by where their source words stand.

    The result is always a permutation of `range(length)`.

    Args:
        length: The number of target words.
        links: (source, target) positions, counted from 0. Order and repeats do not matter.
        policy: How to place words with several links, or none, and words that tie.
        seed: For a policy that draws random numbers. Give each sentence another, or sentences
            of one length share their shuffle. With None, every call draws afresh.

    Raises:
        UserError: If `length` is not a count, or a link is malformed or outside the target.

    >>> target = ["x", "y", "z", "w"]
    >>> [target[j] for j in source_order(len(target), [(0, 2), (1, 3), (2, 0)])]
    ['z', 'w', 'x', 'y']
    """
    if not hasattr(length, "__index__") or length < 0:
        raise UserError(f"The length must be the number of target words, not {length!r}.")
    if not isinstance(policy, Policy):
        raise UserError(f"The policy must be a Policy, such as Policy('first'), not {policy!r}.")
    if not isinstance(seed, int | str | None):
        raise UserError(f"The seed must be an integer or a string, not {seed!r}.")
    if policy.ties == "spelling":
        raise UserError("`source_order` sees no words, so it cannot sort ties by spelling.")
    return il_order([""] * length, (_checked(link, length) for link in links), policy, seed)


def write_il(
    source: PathLike,
    target: PathLike,
    links: PathLike | None,
    *,
    flip: bool,
    policy: Policy,
    text: PathLike,
    order: PathLike,
    stats: PathLike,
    seed: int = Study.data_seed,
) -> None:
    """Write a corpus's IL to `text`, each sentence's `source_order` to `order`, and `stats`.

    `stats` counts what keeps its true order under the paper's policy, and so inflates a
    reorderer's scores: `unlinked` words, linked words that are `tied` with another, and
    `monotone` sentences, whose IL is the target itself.
    """
    counts = dict.fromkeys(["sentences", "words", "unlinked", "tied", "monotone"], 0)
    with writing(text) as text_file, writing(order) as order_file:
        for _, words, pair_links in read_aligned(source, target, links, flip):
            linked = _linked_keys(pair_links, policy)
            positions = il_order(words, pair_links, policy, sentence_seed(seed, words))
            il = [words[j] for j in positions]
            text_file.write(" ".join(il) + "\n")
            order_file.write(" ".join(map(str, positions)) + "\n")
            counts["sentences"] += 1
            counts["words"] += len(words)
            counts["unlinked"] += len(words) - len(linked)
            counts["tied"] += sum(n for n in Counter(linked.values()).values() if n > 1)
            counts["monotone"] += il == words
    write_json(stats, counts)
