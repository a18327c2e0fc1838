"""Make the folder of a system with a language model, whose weight is chosen on dev."""

import logging
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from typing import Any

from sacrebleu.metrics.bleu import BLEU

from wordorder.config.models import Decoding
from wordorder.nn.card import PROFILE, Card
from wordorder.nn.device import own_device
from wordorder.nn.folder import LANGUAGE_MODEL, LM, TEXT, open_folder, writing_folder
from wordorder.reorder.fusion import BEAM, Fused, load_orderer
from wordorder.util.files import read_json, read_parallel

logger = logging.getLogger(__name__)

WEIGHTS = (0, 0.1, 0.2, 0.3, 0.45, 0.6, 1)
SENTENCES_FOR_A_CHECKPOINT = 200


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
            most = SENTENCES_FOR_A_CHECKPOINT if "checkpoint" in lm else None
            lm["weight"] = _best_weight(model, list(islice(read_parallel(il, reference), most)))


def _best_weight(model: Fused, dev: list[tuple[list[str], ...]]) -> float:
    """Try rising weights, until two in turn have done worse in BLEU than an earlier one."""
    inputs, wanted = [words for words, _ in dev], [[" ".join(words) for _, words in dev]]
    scores: list[float] = []
    for weight in WEIGHTS:
        outputs = list(map(" ".join, replace(model, weight=weight).reorder_words(inputs)))
        scores.append(BLEU(tokenize="none", force=True).corpus_score(outputs, wanted).score)
        logger.info(f"With the weight {weight}, dev BLEU is {scores[-1]:.2f}")
        if max(scores[-2:]) < max(scores):
            break
    return WEIGHTS[scores.index(max(scores))]
