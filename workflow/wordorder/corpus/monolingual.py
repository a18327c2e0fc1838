"""Prepare extra text for a language model."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence

from wordorder.config.sections import Language
from wordorder.corpus.clean import USUAL_LOSS, without_overlap
from wordorder.text.truecase import Truecaser
from wordorder.util.files import PathLike, read_lines, write_json, write_tokens

logger = logging.getLogger(__name__)


def clean_monolingual(
    tokenised: PathLike,
    truecaser: PathLike,
    held_out: Sequence[PathLike],
    *,
    language: Language,
    text: PathLike,
    stats: PathLike,
    remove_overlap: bool,
) -> None:
    """Truecase a text, less its blank lines and the dev and test sentences, and count them."""
    counts = Counter({"read": 0, "empty": 0, "overlap": 0})
    truecase = Truecaser.load(truecaser, language)

    def rows() -> Iterator[list[str]]:
        for line in read_lines(tokenised):
            counts.update(["read"] if line else ["read", "empty"])
            if line:
                yield [line]

    sentences = (line for path in held_out for line in read_lines(path))
    kept = without_overlap(rows(), sentences, counts, remove_overlap)
    write_tokens(text, (truecase(line.split()) for (line,) in kept))
    read, overlap_kept = counts.pop("read"), 0 if remove_overlap else counts.pop("overlap")
    logger.info("Of %d lines, dropped %s", read, dict(counts))
    if counts["overlap"] > USUAL_LOSS * read:
        logger.warning(
            "%s: cleaning dropped %s lines as dev or test sentences (see `text.remove_overlap`).",
            *(language.code, f"{counts['overlap']:,} of {read:,}"),
        )
    summary = {"read": read, "kept": read - counts.total(), "dropped": counts}
    write_json(stats, summary | {"overlap_kept": overlap_kept})
