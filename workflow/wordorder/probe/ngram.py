"""The n-gram baseline of WRD: undo each legal move, and pick the likeliest sentence.

It shows how much of the task is local.
"""

import itertools
import logging
import math
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from wordorder.lm.arpa import write_arpa
from wordorder.lm.kneser_ney import kneser_ney
from wordorder.lm.ngram import LanguageModel, open_language_model, pack_language_model
from wordorder.lm.ngram_scores import SENTENCE_END, SENTENCE_START, advance
from wordorder.probe.moves import Move, legal_moves
from wordorder.text.bpe import Bpe
from wordorder.text.normalise import escape
from wordorder.util.arrays import Array, WordIndex, int64
from wordorder.util.files import PathLike, read_tokens, replacing, write_lines
from wordorder.util.jit import compiled

logger = logging.getLogger(__name__)

ORDER = 5
MAX_TOKENS = 50_000_000
"""To estimate a model of so many takes about 6 GB."""


def estimate(text: PathLike, codes: PathLike | None, folder: PathLike) -> None:
    """Write a packed model of the text's words or, given `codes`, of their BPE pieces."""
    units = Bpe.load(codes).encode if codes else list
    stride = math.ceil(sum(map(len, read_tokens(text))) / MAX_TOKENS)
    if stride > 1:
        logger.warning(f"The n-gram baseline learns from one in {stride} lines of {text}.")
    lines = itertools.islice(read_tokens(text), 0, None, stride)
    with tempfile.TemporaryDirectory() as scratch:
        arpa = Path(scratch, "lm.arpa")
        write_arpa(arpa, kneser_ney((list(map(escape, units(line))) for line in lines), ORDER))
        pack_language_model(arpa, folder)


@compiled
def _undone(lm: LanguageModel, words: Array, moves: Array) -> Array:
    """Give the log-probability of the sentence that undoing each move [N, 2] would leave."""
    states, sums = np.full(len(words) + 1, SENTENCE_START), np.zeros(len(words) + 1)
    for i, word in enumerate(words):
        score, states[i + 1] = advance(lm, states[i], word)
        sums[i + 1] = sums[i] + score
    totals = np.empty(len(moves))
    for number, (insert, original) in enumerate(moves):
        # Undoing swaps two neighbouring spans: the moved token, and those that it jumped.
        a, b = (insert, insert + 1) if insert < original else (original, insert)
        c = max(original, insert + 1)
        total, state = sums[a], states[a]
        for start, end in (b, c), (a, b), (c, int64(len(words))):
            # Once the state is what it was in the changed sentence, so is the rest of the span.
            while start < end and state != states[start]:
                score, state = advance(lm, state, words[start])
                total, start = total + score, start + 1
            if start < end:
                total, state = total + sums[end] - sums[start], states[end]
        totals[number] = total
    return totals


def detect(lm: LanguageModel, index: WordIndex, tokens: Sequence[str]) -> Move:
    """Return the likeliest move. If several tie, as a swap's two labels do, take the first."""
    moves = list(legal_moves(tokens))
    words = np.append(index.numbers(map(escape, tokens)), SENTENCE_END).astype(np.int32)
    pairs = np.fromiter(itertools.chain(*moves), np.int64).reshape(-1, 2)
    return moves[_undone(lm, words, pairs).argmax()] if moves else Move(0, 0)


def predict(model: PathLike, xs: Mapping[str, PathLike], predictions: PathLike) -> None:
    """Write NAME.y for each set of instances."""
    lm = open_language_model(model)
    with replacing(predictions) as temporary:
        for name, x in xs.items():
            write_lines(temporary / f"{name}.y", (str(detect(*lm, s)) for s in read_tokens(x)))
