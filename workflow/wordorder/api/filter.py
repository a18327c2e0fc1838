"""`wordorder.filter_pairs`: keep the most monotonic part of a corpus."""

import itertools
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from wordorder.align.aligner import Found
from wordorder.align.corpus import Bitext
from wordorder.align.reading import check_counting, check_languages, read_links, tokenised
from wordorder.analysis.reading import given_links
from wordorder.analysis.selection import describe, lowest, well_linked
from wordorder.api.aligning import Model, Options, open_aligner
from wordorder.errors import UserError, suggestion
from wordorder.metrics.literalness import ANALYSED
from wordorder.metrics.registry import percent
from wordorder.sources.lines import zip_to_last_text
from wordorder.sources.read import read_sentences
from wordorder.util.files import PathLike, read_lines, refuse_to_overwrite, write_lines, writing
from wordorder.util.language_codes import base
from wordorder.util.parallel import Track, untracked


def filter_pairs(
    source: PathLike,
    target: PathLike,
    *,
    languages: Sequence[str],
    keep: float,
    output: PathLike,
    by: str = "crossings",
    reverse: bool = False,
    links: PathLike | None = None,
    tokenized: bool = False,
    model: Model = None,
    encoding: str | None = None,
    column: str | None = None,
    track: Track = untracked,
    **options: Unpack[Options],
) -> dict[str, Any]:
    """Write the share `keep` of the pairs to OUTPUT.CODE, for each of the `languages`.

    They are the most monotonic `by` a metric, or with `reverse` the least. The other arguments are
    as in `analyse`. Returns the `files`, the number of pairs that were `badly_linked`, and for
    `before` and `after` the `pairs`, the metric's `value` and the source's mean `length`.
    """
    metrics = {name: each for name, each in ANALYSED.items() if not each.needs_reference}
    outputs = [f"{output}.{code}" for code in check_languages(languages or ())]
    if by not in metrics:
        raise UserError(f"Pairs cannot be ranked by '{by}'. {suggestion(by, metrics)}")
    if not 0 < keep <= 1:
        raise UserError(f"`keep` is {keep}. Give a share above 0 and up to 1, such as 0.3.")
    if outputs[0].lower() == outputs[1].lower():
        raise UserError(f"Both sides would go to {outputs[0]}. Give two codes, as in en-GB en-US.")
    refuse_to_overwrite(*outputs)

    # The inputs may be pipes, so they are copied. A stopped run leaves its links here too.
    work = Path(outputs[0]).with_name(f".{Path(outputs[0]).name}.unfinished")
    names = [str(each) for each in (source, target, links) if each]
    raw, tokens = ([work / f"{kind}{n}" for n in range(len(names))] for kind in ("raw", "tokens"))
    streams = [
        read_sentences(source, encoding, languages[0], column),
        read_sentences(target, encoding, languages[1], column, "output"),
        *([read_links(links, names[2], encoding)] if links else []),
    ]
    try:
        with ExitStack() as stack:
            files, count = [stack.enter_context(writing(path)) for path in raw], 0
            for count, row in enumerate(zip_to_last_text(streams, names), 1):  # noqa: B007
                for file, line in zip(files, row, strict=True):
                    file.write(line.replace("\n", " ") + "\n")
        for n, code in enumerate(languages):
            cut = tokenised(read_lines(raw[n]), names[n], code, tokenized)
            write_lines(tokens[n], track(cut, f"Tokenising {code}", count))
            if links:
                lines, words, given = map(read_lines, [raw[n], tokens[n], raw[2]])
                check_counting(lines, words, given, n, names[n])

        text = Bitext(tokens[:1], tokens[1:2])
        if links:
            found = (Found(line, 1) for line in given_links(text, read_lines(raw[2]), names[2]))
        else:
            aligner = open_aligner(model, count, **options)
            found = (own for (own,) in aligner.link(text, languages, cache=work / "cache"))
        linked = track(zip(text, found, strict=True), "Measuring pairs", count)
        pairs = describe(linked, metrics[by], copies=len(set(map(base, languages))) == 1)
        if not (count and len(good := np.flatnonzero(well_linked(pairs)))):
            raise UserError(f"{source} and {target} have no well linked pair. Check the files.")
        sign = -1 if reverse != metrics[by].higher_is_monotonic else 1
        chosen = np.zeros(count, bool)
        chosen[good[lowest(pairs[good], max(1, round(keep * count)), sign)]] = True

        refuse_to_overwrite(*outputs)
        with writing(outputs[0]) as first, writing(outputs[1]) as second:
            for ours, theirs in itertools.compress(Bitext(raw[:1], raw[1:2]), chosen):
                first.write(f"{ours}\n")
                second.write(f"{theirs}\n")
        shutil.rmtree(work)
    finally:
        if not (work / "cache").exists():
            shutil.rmtree(work, ignore_errors=True)

    result: dict[str, Any] = {"files": outputs, "badly_linked": count - len(good)}
    for when, subset in ("before", pairs), ("after", pairs[chosen]):
        value, length = percent(subset["counts"].sum(0, float)), subset["length"].mean()
        result[when] = {"pairs": len(subset), "value": float(value), "length": float(length)}
    return result
