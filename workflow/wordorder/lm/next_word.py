"""The interface between the reordering search and a language model, and its n-gram version.

Shapes: B sentences, K hypotheses of each, W words.
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor

from wordorder.lm import ngram
from wordorder.lm.ngram_scores import SENTENCE_END, SENTENCE_START, advance
from wordorder.nn.batches import pad
from wordorder.nn.beam import State
from wordorder.text.normalise import escape
from wordorder.util.arrays import Array, int32, int64
from wordorder.util.files import PathLike
from wordorder.util.jit import kernel

Gains = Callable[[Tensor, Tensor, State], Tensor]
"""Takes the words placed last [B, K], or -1, and the free ones [B, K, W]. Gives each free word's
log p(word | words placed) − log p(word), and in one more column that of the end [B, K, W + 1]."""


@kernel
def _score(
    lm: ngram.LanguageModel, words: Array, previous: Array, free: Array, states: Array, out: Array
) -> None:
    for b in range(len(words)):
        for k in range(previous.shape[1]):
            if previous[b, k] >= 0:
                states[b, k] = advance(lm, int64(states[b, k]), int32(words[b, previous[b, k]]))[1]
            state = int64(states[b, k])
            out[b, k, -1] = advance(lm, state, SENTENCE_END)[0]
            for w in range(words.shape[1]):
                if free[b, k, w]:
                    word = int32(words[b, w])
                    out[b, k, w] = advance(lm, state, word)[0] - lm.ngrams[word].probability


class NgramModel:
    def __init__(self, folder: PathLike) -> None:
        self._lm, self._index = ngram.open_language_model(folder)

    def budget(self, beam: int) -> int:
        """Say how many words to search at once."""
        return 10_000 // beam

    def gains(
        self, sentences: Sequence[Sequence[str]], state: State, device: torch.device
    ) -> Gains:
        """Put what a search over these sentences needs into its state."""
        numbers = [self._index.numbers(map(escape, words)).tolist() for words in sentences]
        state.sentences["lm words"] = pad(numbers, device)
        state.hypotheses["lm state"] = pad([[int(SENTENCE_START)]] * len(numbers), device)

        def score(previous: Tensor, free: Tensor, state: State) -> Tensor:
            tensors = state.sentences["lm words"], previous, free, state.hypotheses["lm state"]
            words, last, open_, states = (np.ascontiguousarray(x.cpu()) for x in tensors)
            out = np.zeros((*last.shape, words.shape[1] + 1), np.float32)
            _score(self._lm, words, last, open_, states, out)
            state.hypotheses["lm state"] = torch.from_numpy(states).to(device)
            return torch.from_numpy(out).to(device)

        return score
