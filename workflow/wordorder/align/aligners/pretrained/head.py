"""A small network that has learnt from human links which words to link, given an encoder's states.

It reads a pair of sentences as an image, with a pixel for each source word and target word.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from wordorder.nn.frozen import Sentence

_CHANNELS, _BLOCKS, _WORD_WIDTH, _FEATURES = 32, 3, 64, 4
_LEARNT_MAPS, _LEARNT_WIDTH = 6, 16
_MIN_LOG = -20


def head_layers(top: int) -> list[int]:
    """Choose the encoder's layers that a head reads: with a `top` of 8, 0, 2 and 4 to 8."""
    return sorted({0, top // 4, *range(top // 2, top + 1)})


class Grid(NamedTuple):
    """What the head sees of a pair, or of a batch of pairs with one more leading dimension."""

    forwards: Tensor
    """[S, T, maps]: how strongly each source word chooses each target word."""
    backwards: Tensor
    mutual: Tensor
    source: Tensor
    """[S, width + features]: each word's state, position, length and whether it is punctuation."""
    target: Tensor

    def swapped(self) -> "Grid":
        maps = (x.transpose(-3, -2) for x in (self.backwards, self.forwards, self.mutual))
        return Grid(*maps, self.target, self.source)  # type: ignore[call-arg]


def _word_features(sentence: Sentence) -> Tensor:
    words = sentence.words
    pieces = sentence.owners.bincount(minlength=len(words)).tolist()
    places = [(place + 0.5) / len(words) for place in range(len(words))]
    rows = [
        [place, not any(map(str.isalnum, word)), min(len(word), 12) / 6, min(count, 6) / 3]
        for place, word, count in zip(places, words, pieces, strict=True)
    ]
    return sentence.states.new_tensor(rows)


def make_grid(source: Sentence, target: Sentence) -> Grid:
    sources, targets = len(source.words), len(target.words)
    # Two words are as alike as the most alike of their pieces.
    dots = source.states @ target.states.mT
    logs = torch.stack([dots.log_softmax(2), dots.log_softmax(1)])
    logs = torch.cat([logs, logs.amin(0, keepdim=True)]).flatten(2)
    cells = (source.owners[:, None] * targets + target.owners).flatten().expand_as(logs)
    best = logs.new_full((3, len(dots), sources * targets), _MIN_LOG)
    best = best.scatter_reduce_(2, cells, logs, "amax").unflatten(2, (sources, targets))

    ours, theirs = source.word_states(), target.word_states()
    cosines, left, right = ours @ theirs.mT, _word_features(source), _word_features(target)
    lower = [word.lower() for word in target.words]
    equal = dots.new_tensor([[word.lower() == other for other in lower] for word in source.words])
    maps = [
        [best[0] / 10 + 1, (20 * cosines).softmax(2)],
        [best[1] / 10 + 1, (20 * cosines).softmax(1)],
        [best[2].exp(), cosines, equal[None], (left[None, :, None, 0] - right[:, 0]).abs()],
    ]
    forwards, backwards, mutual = (torch.cat(each).permute(1, 2, 0) for each in maps)
    layer, scale = 2 * len(ours) // 3, ours.size(2) ** 0.5
    left, right = (torch.cat([x[layer] * scale, y], 1) for x, y in [(ours, left), (theirs, right)])
    return Grid(forwards, backwards, mutual, left, right)


class _Block(nn.Module):
    """Updates each cell from its neighbours, and from the maxima of its row and its column."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(_CHANNELS)
        self.neighbours = nn.Conv2d(_CHANNELS, _CHANNELS, 3, padding=1)
        self.row, self.column, self.out = (nn.Linear(_CHANNELS, _CHANNELS) for _ in range(3))

    def forward(self, cells: Tensor, mask: Tensor) -> Tensor:
        x = self.norm(cells).relu() * mask
        seen = self.neighbours(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        seen = seen + self.row(x.amax(2, keepdim=True)) + self.column(x.amax(1, keepdim=True))
        return cells + self.out(seen.relu())


class Head(nn.Module):
    def __init__(self, layers: Sequence[int], width: int) -> None:
        super().__init__()
        self.words = nn.Linear(width + _FEATURES, _WORD_WIDTH + _LEARNT_MAPS * _LEARNT_WIDTH)
        self.cells = nn.Linear(6 * len(layers) + 2 + _LEARNT_MAPS, _CHANNELS)
        self.rows, self.columns = (nn.Linear(_WORD_WIDTH, _CHANNELS) for _ in range(2))
        self.blocks = nn.ModuleList(_Block() for _ in range(_BLOCKS))
        self.out = nn.Linear(_CHANNELS, 1)
        nn.init.constant_(self.out.bias, -3)  # Few cells are links.

    def _words(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Give what each word adds to its row or column, and its vectors for the learnt maps."""
        x = self.words(words)
        own, vectors = x[..., :_WORD_WIDTH], x[..., _WORD_WIDTH:]
        return nn.functional.gelu(own), vectors.unflatten(2, (_LEARNT_MAPS, _LEARNT_WIDTH))

    def forward(self, grid: Grid, mask: Tensor) -> Tensor:
        """Return the logit of each link [B, S, T]. The mask [B, S, T] is 0 at padding."""
        (rows, ours), (columns, theirs) = self._words(grid.source), self._words(grid.target)
        learnt = torch.einsum("bsmd,btmd->bstm", ours, theirs) / _LEARNT_WIDTH
        cells = self.cells(torch.cat([grid.forwards, grid.backwards, grid.mutual, learnt], 3))
        cells = cells + self.rows(rows)[:, :, None] + self.columns(columns)[:, None]
        for block in self.blocks:
            cells = block(cells, mask[..., None])
        return self.out(cells)[..., 0]

    @torch.no_grad()
    def probabilities(self, grid: Grid) -> Tensor:
        """Return each link's probability [S, T], the same whichever side is the source."""
        batch = Grid(*(x[None].float() for x in grid))
        mask = torch.ones_like(batch.mutual[..., 0])
        return (self(batch, mask).sigmoid() + self(batch.swapped(), mask.mT).sigmoid().mT)[0] / 2
