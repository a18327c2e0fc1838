"""Check and import a set of sentences with human links."""

from collections.abc import Iterator

from wordorder.align.link_files import read_links
from wordorder.align.links import HumanLinks, parse_human_links
from wordorder.config.sections import Gold
from wordorder.errors import UserError
from wordorder.sources.read import read_sentences
from wordorder.sources.together import in_step_to_last_text
from wordorder.text.pretokenised import keep_tokens
from wordorder.util.files import PathLike, write_lines


def _checked_rows(gold: Gold, column: str | None) -> Iterator[tuple[str, str, HumanLinks]]:
    names = [*gold.files, gold.links]
    texts = [read_sentences(name, gold.encoding, None, column) for name in gold.files]
    given = read_links(gold.links, gold.links, gold.encoding, one_based=gold.one_based)
    rows = in_step_to_last_text([*texts, given], names)
    for number, (*sides, line) in enumerate(rows, 1):
        place, kept = f"{gold.links}, line {number}", list(map(keep_tokens, sides))
        links = parse_human_links(line, gold.links, number, False)
        left, right = (len(side.split()) for side in kept)
        for i, j in sorted(links.sure | links.possible):
            if i >= left or j >= right:
                raise UserError(
                    f"{place}: the link {i + gold.one_based}-{j + gold.one_based} lies outside "
                    f"sentences of {left} and {right} words. If positions count from 1, set "
                    "`one_based: true` or --one-based. Check that the text is tokenised, and that "
                    "files and links have the same language first."
                )
        yield kept[0], kept[1], links


def read_gold(gold: Gold, column: str | None = None) -> list[tuple[str, str, HumanLinks]]:
    """Return each pair's tokenised source and target, and its links counted from 0."""
    return list(_checked_rows(gold, column))


def import_gold(gold: Gold, rows: PathLike, links: PathLike) -> None:
    checked = read_gold(gold)
    write_lines(rows, (f"{source}\t{target}" for source, target, _ in checked))
    write_lines(links, (str(human) for *_, human in checked))
