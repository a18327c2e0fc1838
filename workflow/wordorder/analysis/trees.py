"""Read dependency trees from CoNLL-U, as Universal Dependencies defines it."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import conllu

from wordorder.analysis.linked import Arc
from wordorder.errors import UserError
from wordorder.sources.read import TREEBANK_LINE
from wordorder.text.tokenise import keep_tokens

Tree = tuple[str, list[Arc]]
"""A sentence's words, with a space between each two, and its arcs."""


def is_treebank(lines: Sequence[str]) -> bool:
    return any(map(TREEBANK_LINE.match, lines[:100]))


def _tree(lines: Iterable[str]) -> Tree:
    # Multiword tokens (3-4) and empty nodes (5.1) are no words of the basic tree.
    tokens = conllu.parse("\n".join(lines))[0]
    words = [token for token in tokens if isinstance(token["id"], int)]
    if [word["id"] for word in words] != list(range(1, len(words) + 1)):
        raise ValueError("its words are not numbered 1, 2, 3 and so on")
    if not all(0 <= (word["head"] or 0) <= len(words) for word in words):
        raise ValueError("a head lies outside it")
    arcs = [(w["head"] - 1, w["id"] - 1, w["deprel"].split(":")[0]) for w in words if w["head"]]
    return " ".join(keep_tokens(word["form"].replace(" ", "␣") or "␣") for word in words), arcs


def read_trees(lines: Iterable[str], name: str) -> Iterator[Tree]:
    for is_text, block in itertools.groupby(enumerate(lines, 1), lambda row: bool(row[1].strip())):
        if is_text and (rows := {n: line for n, line in block if not line.startswith("#")}):
            try:
                yield _tree(rows.values())
            except (conllu.exceptions.ParseException, KeyError, ValueError) as error:
                raise UserError(
                    f"{name}, line {min(rows):,}: this sentence is not CoNLL-U ({error}). Give ten "
                    "fields with tabs between them, and a blank line after each sentence."
                ) from None
