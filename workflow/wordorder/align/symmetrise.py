"""Join the links of two alignment directions into one set (Koehn, Och and Marcu, 2003)."""

from collections.abc import Iterable, Iterator

from wordorder.align.links import Link, parse_links
from wordorder.util.files import PathLike, in_step, read_lines
from wordorder.util.parallel import ordered_map

_NEIGHBOURS = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]


def grow_diag_final_and(forward: Iterable[Link], reverse: Iterable[Link]) -> list[Link]:
    """Return the sorted symmetrised links. Both inputs are (source, target).

    Start from the links that both directions have. Grow into those that only one has, where
    they touch a chosen link and cover a new word. Finally add those that cover two new words.
    The order of visiting decides between rival links, and gives the results of `atools`.
    """
    forward, reverse = set(forward), set(reverse)
    links = forward & reverse
    sources, targets = {i for i, _ in links}, {j for _, j in links}

    def choose(i: int, j: int) -> None:
        links.add((i, j))
        sources.add(i)
        targets.add(j)

    disputed = sorted(forward ^ reverse)
    size = 0
    while size < len(links):
        size = len(links)
        disputed = [(i, j) for i, j in disputed if i not in sources or j not in targets]
        for i, j in disputed:
            covers_new_word = i not in sources or j not in targets
            if covers_new_word and not links.isdisjoint([(i + a, j + b) for a, b in _NEIGHBOURS]):
                choose(i, j)

    for i, j in sorted(forward) + sorted(reverse):
        if i not in sources and j not in targets:
            choose(i, j)
    return sorted(links)


def symmetrise_files(forward: PathLike, reverse: PathLike, workers: int) -> Iterator[list[Link]]:
    """Symmetrise two Pharaoh files, both written `source-target`, line by line."""

    def symmetrise(row: tuple[int, tuple[str, str]]) -> list[Link]:
        number, (forward_line, reverse_line) = row
        return grow_diag_final_and(
            parse_links(forward_line, forward, number),
            parse_links(reverse_line, reverse, number),
        )

    rows = in_step([read_lines(forward), read_lines(reverse)], [forward, reverse])
    return ordered_map(symmetrise, enumerate(rows, 1), workers)
