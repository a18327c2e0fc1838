"""Run a reorderer over a study's files, and choose the weight of its language model on dev."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from sacrebleu.metrics.bleu import BLEU

from wordorder.config.models import Decoding
from wordorder.nn.device import own_device
from wordorder.nn.folder import LANGUAGE_MODEL, LM, PROFILE, TEXT, Card, open_folder, writing_folder
from wordorder.nn.inference import write_predictions
from wordorder.reorder.fusion import BEAM, Fused, load_orderer
from wordorder.reorder.reorderer import load_reorderer
from wordorder.util.files import (
    PathLike,
    read_json,
    read_parallel,
    read_tokens,
    replacing,
    write_tokens,
    writing,
)
from wordorder.util.parallel import LINES_AT_ONCE, chunked

logger = logging.getLogger(__name__)

WEIGHTS = (0, 0.1, 0.2, 0.3, 0.45, 0.6, 1)
SENTENCES_FOR_A_CHECKPOINT = 200


def reorder_sets(
    model: PathLike, texts: Mapping[str, PathLike], predictions: PathLike, *, constrained: bool
) -> None:
    with own_device() as device:
        reorderer = load_orderer(model, device, open_folder(model))
        apply = partial(reorderer.reorder_words, constrained=constrained)
        write_predictions(apply, reorderer.pipeline, texts, predictions)


def order_sets(model: PathLike, texts: Mapping[str, PathLike], predictions: PathLike) -> None:
    """Write NAME.order for each of the `texts`: its words' positions, in their new order."""
    with own_device() as device, replacing(predictions) as temporary:
        reorderer = load_reorderer(model, device)
        for name, text in texts.items():
            orders = reorderer.orders(list(read_tokens(text)))
            write_tokens(temporary / f"{name}.order", (map(str, order) for order in orders))


def preorder(model: PathLike, sources: PathLike, texts: PathLike, orders: PathLike) -> None:
    """Write a source's reordered text, and the orders that give each word's old place."""
    with own_device() as device, writing(texts) as text_file, writing(orders) as order_file:
        reorderer = load_reorderer(model, device)
        for chunk in chunked(read_tokens(sources), LINES_AT_ONCE):
            for words, positions in zip(chunk, reorderer.orders(chunk), strict=True):
                print(*(words[i] for i in positions), file=text_file)
                print(*positions, file=order_file)


def write_lm_folder(
    language_model: Path,
    pipeline: Path,
    profile: Path,
    reorderer: Path | None,
    il: Path,
    reference: Path,
    card: Card,
    folder: Path,
) -> None:
    """`language_model` is an n-gram model's folder, or the file that names a checkpoint."""
    contents = {".": reorderer} if reorderer else {TEXT: pipeline, PROFILE: profile}
    lm = read_json(language_model) if language_model.is_file() else {}
    lm["weight"] = 1
    if language_model.is_dir():
        contents[LANGUAGE_MODEL] = language_model
    description: dict[str, Any] = open_folder(reorderer) if reorderer else {"kind": LM}
    beam = max(BEAM, description.get("decoding", {}).get("beam") or 0)
    description |= asdict(replace(card, decoding=Decoding(beam=beam))) | {LM: lm}
    with writing_folder(folder, description, contents) as temporary, own_device() as device:
        if reorderer:
            model = load_orderer(temporary, device, description)
            assert isinstance(model, Fused)
            limit = SENTENCES_FOR_A_CHECKPOINT if "checkpoint" in lm else None
            lm["weight"] = _best_weight(model, list(islice(read_parallel(il, reference), limit)))


def _best_weight(model: Fused, dev: list[tuple[list[str], ...]]) -> float:
    """Try increasing weights, and stop after two in a row with a lower BLEU than the best."""
    inputs, wanted = [words for words, _ in dev], [[" ".join(words) for _, words in dev]]
    scores: list[float] = []
    for weight in WEIGHTS:
        outputs = list(map(" ".join, replace(model, weight=weight).reorder_words(inputs)))
        scores.append(BLEU(tokenize="none", force=True).corpus_score(outputs, wanted).score)
        logger.info(f"With the weight {weight}, dev BLEU is {scores[-1]:.2f}")
        if max(scores[-2:]) < max(scores):
            break
    return WEIGHTS[scores.index(max(scores))]
