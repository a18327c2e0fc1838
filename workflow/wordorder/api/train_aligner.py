"""`wordorder.train_aligner`: train the aligner's head on human links."""

import copy
import random
from collections.abc import Sequence
from typing import Any

import torch

from wordorder.align.aligners.pretrained.aligner import PretrainedAligner
from wordorder.align.aligners.pretrained.head import Head
from wordorder.align.aligners.pretrained.training import Example, fit, read_examples
from wordorder.align.quality import link_scores
from wordorder.align.reading import check_languages, read_gold
from wordorder.api.aligning import aligner_settings
from wordorder.config.sections import Gold
from wordorder.errors import UserError
from wordorder.nn.folder import ALIGNER, writing_folder
from wordorder.nn.weights import save_weights
from wordorder.util.files import PathLike, refuse_to_overwrite
from wordorder.util.parallel import Track, untracked

MIN_PAIRS = 20
_EPOCHS, _RATE_FROM_SCRATCH, _RATE_FROM_SHIPPED = 12, 0.004, 0.001


def train_aligner(
    source: PathLike,
    target: PathLike,
    links: PathLike,
    output: PathLike,
    *,
    checkpoint: PathLike | None = None,
    one_based: bool = False,
    languages: Sequence[str] | None = None,
    device: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    track: Track = untracked,
) -> dict[str, Any]:
    """Train a head on tokenised sentences and their links, and write it as a model folder.

    It first learns from four fifths of the pairs. If that lowers the AER on the rest, it learns
    again from all. Otherwise the folder gets the aligner that training started from.

    Returns:
        The numbers of `pairs` and of those `held_out`, the AER on these `before` and `after`
        training, and whether training `helped`.
    """
    refuse_to_overwrite(output)
    given = read_gold(Gold([str(source), str(target)], str(links), one_based, encoding), column)
    rows = [row for row in given if row[0] and row[1]]
    if len(rows) < MIN_PAIRS:
        raise UserError(f"{links} has {len(rows)} pairs. Training needs {MIN_PAIRS} at least.")
    random.Random(0).shuffle(rows)
    pairs, gold = [(a.split(), b.split()) for a, b, _ in rows], [human for *_, human in rows]
    held_out, codes = min(len(rows) // 5, 500), check_languages(languages)
    settings = aligner_settings("pretrained", len(rows), checkpoint=checkpoint, device=device)
    aligner = PretrainedAligner(settings, training=True)
    start = aligner.head
    read = read_examples(aligner, pairs, gold, codes)
    examples: list[list[Example]] = list(track(read, "Reading the pairs", len(pairs)))

    def trained(subset: list[list[Example]], task: str) -> Head:
        encoder = aligner.encoder
        with torch.random.fork_rng([]):
            torch.default_generator.manual_seed(0)
            head = copy.deepcopy(start) or Head(encoder.layers, encoder.network.width)
            rate = _RATE_FROM_SHIPPED if start else _RATE_FROM_SCRATCH
            flat = [example for each in subset for example in each]
            return fit(head.to(encoder.device), flat, _EPOCHS, rate, task, track)

    def error_rate(head: Head | None) -> float:
        aligner.head = head
        return link_scores(aligner(pairs[:held_out], codes), gold[:held_out])["aer"]

    before, after = error_rate(start), error_rate(trained(examples[held_out:], "Training"))
    head = trained(examples, "Training again, on all pairs") if after < before else start
    found = {"pairs": len(rows), "held_out": held_out, "before": before, "after": after}
    found["helped"] = after < before
    about = f"A word aligner that was trained on {len(rows):,} pairs with human links."
    description = {"kind": ALIGNER, "about": about, "encoder": aligner.origin, "training": found}
    with writing_folder(output, description, {}) as folder:
        if head:
            save_weights(head, folder)
    return found
