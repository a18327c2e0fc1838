"""Link the words whose states in a multilingual encoder are alike.

A trained head decides, where there is one. Otherwise two words are linked if a pair of their
pieces give each other a high probability (Dou and Neubig, 2021).
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean

import torch
from safetensors.torch import load_file
from torch import Tensor

from wordorder.align.aligners.pretrained.head import Head, head_layers, make_grid
from wordorder.align.links import Link, Pair
from wordorder.align.stretches import Stretch, boundaries, by_links, whole
from wordorder.config.sections import Alignment
from wordorder.errors import UserError
from wordorder.nn.device import own_device, use_device
from wordorder.nn.folder import ALIGNER, WEIGHTS, open_folder, pinned_name
from wordorder.nn.frozen import Encoder, Sentence, Words, fastest_precision
from wordorder.nn.pretrained import origin_of
from wordorder.util.gpus import REQUEST
from wordorder.util.parallel import chunked_by_size

LEARNS = False
SHIPPED = Path(__file__).with_name(WEIGHTS)
HEAD_THRESHOLD = 0.4
MAX_UNSPLIT = 80
"""A pair with more words on a side is cut into stretches."""

_WORDS_AT_ONCE = 16_000
_MBERT_PIECES = 119_547
_SLACK = 1.5  # A cut may cross one rough link, since a single link is likely to be noise.

Languages = Sequence[str | None]
Encoded = tuple[Sentence, Sentence]


class Links(list[Link]):
    confidence: float | None = None


def _confidence(source: Sentence, target: Sentence) -> float:
    """Average each word's cosine with its nearest on the other side, as BERTScore does.

    In the default encoder that is about 0.55 for unrelated sentences, and 0.8 for translations.
    The head's links cannot tell the two apart, since it has seen only translations.
    """
    ours, theirs = (
        side.word_states()[-1, [any(map(str.isalnum, word)) for word in side.words]]
        for side in (source, target)
    )
    if not (cosines := ours @ theirs.T).numel():
        return float(len(ours) == len(theirs))
    return (float(cosines.amax(0).mean() + cosines.amax(1).mean()) / 2 - 0.45) / 0.45


def decide(probabilities: Tensor, threshold: float) -> Tensor:
    """Keep the likely links. A word whose links together are likely also keeps its best one."""
    chosen = probabilities > threshold
    for side in 0, 1:
        best = probabilities == probabilities.amax(side, keepdim=True)
        chosen |= best & (probabilities.sum(side, keepdim=True) > threshold + 0.1)
    return chosen


class PretrainedAligner:
    """An encoder that stays loaded, with its head or else a threshold."""

    def __init__(self, settings: Alignment, training: bool = False) -> None:
        """With `training`, compute all the layers that a head reads, even if there is no head."""
        name, layer, weights = settings.checkpoint, settings.layer, None
        if settings.folder:
            description = open_folder(settings.folder)
            if description["kind"] != ALIGNER:
                raise UserError(f"{settings.folder} is no aligner. {description.get('about', '')}")
            name = pinned_name(description["encoder"])
            weights = Path(settings.folder, WEIGHTS) if WEIGHTS in description["files"] else None
        is_default = self._is_default = name.partition("@")[0] == Alignment.checkpoint
        if is_default and not (weights or layer):
            weights = SHIPPED
        self._held = ExitStack()  # A job keeps its GPU to itself until it ends.
        named, in_job = settings.device, REQUEST.get()
        device = self._held.enter_context(own_device(named)) if in_job else use_device(named)
        precision: str = settings.precision
        if precision == "auto":
            precision = fastest_precision(device, int8=is_default)

        self.encoder, self.origin, self.head = Encoder(name), origin_of(name), None
        network = self.encoder.network
        top = layer or round(2 * network.depth / 3)
        self.encoder.prepare(head_layers(top) if weights or training else [top], precision, device)
        if weights:
            self.head = Head(self.encoder.layers, network.width).to(device).eval()
            self.head.load_state_dict(load_file(weights))
        # mBERT and its fine-tuned copies keep the published threshold. Others over-link with it.
        self._default_threshold = 0.001 if network.model.config.vocab_size == _MBERT_PIECES else 0.1
        self._threshold = settings.threshold
        commit = f"@{self.origin['revision'][:7]}" if self.origin["revision"] else ""
        method = f"the head of {settings.name}" if settings.folder else "the shipped head"
        self.signature = (
            f"{name.partition('@')[0] if commit else name}{commit} in {precision}, "
            f"{method if weights else f'layer {top}'}, threshold {self.threshold}"
        )

    @property
    def threshold(self) -> float:
        return self._threshold or (HEAD_THRESHOLD if self.head else self._default_threshold)

    def __call__(self, pairs: Iterable[Pair], languages: Languages) -> Iterator[list[Link]]:
        for stretches in self.encode(pairs, languages):
            links = Links(x for part, sides in stretches for x in part.in_line(self.link(*sides)))
            if self._is_default and self.head and stretches:
                sizes = [len(source.words) for _, (source, _) in stretches]
                links.confidence = fmean([_confidence(*sides) for _, sides in stretches], sizes)
            yield links

    def link(self, source: Sentence, target: Sentence) -> list[Link]:
        if not (len(source.owners) and len(target.owners)):
            return []
        if self.head:
            chosen = decide(self.head.probabilities(make_grid(source, target)), self.threshold)
            return [(i, j) for i, j in chosen.nonzero().tolist()]
        dots = source.states[-1] @ target.states[-1].T
        i, j = (torch.minimum(dots.softmax(0), dots.softmax(1)) > self.threshold).nonzero().T
        return sorted(set(zip(source.owners[i].tolist(), target.owners[j].tolist(), strict=True)))

    def encode(
        self, pairs: Iterable[Pair], languages: Languages
    ) -> Iterator[list[tuple[Stretch, Encoded]]]:
        """Cut each pair into stretches, and encode the two sides of each."""
        for chunk in chunked_by_size(pairs, lambda pair: sum(map(len, pair)), _WORDS_AT_ONCE):
            yield from self._encode([(tuple(a), tuple(b)) for a, b in chunk], languages)

    def _encode(
        self, pairs: list[tuple[Words, Words]], languages: Languages
    ) -> list[list[tuple[Stretch, Encoded]]]:
        known: list[dict[Words, Sentence]] = [{}, {}]

        def read(side: int, sentences: Iterable[Words]) -> list[Sentence]:
            sentences = list(sentences)
            new = (words for words in sentences if words not in known[side])
            known[side] |= self.encoder(new, languages[side])
            return [known[side][words] for words in sentences]

        long = {
            pair: list(map(_sentences, pair)) for pair in pairs if max(map(len, pair)) > MAX_UNSPLIT
        }
        for side in 0, 1:
            read(side, (words for sides in long.values() for words in sides[side]))
        cuts = [
            by_links(*pair, _rough_links(*map(read, (0, 1), long[pair])), _SLACK)
            if pair in long
            else whole(*pair)
            for pair in pairs
        ]
        parts = [
            [
                (part, a[part.source], b[part.target])
                for part in cut
                if a[part.source] and b[part.target]
            ]
            for (a, b), cut in zip(pairs, cuts, strict=True)
        ]
        read(0, (a for own in parts for _, a, _ in own))
        read(1, (b for own in parts for _, _, b in own))
        return [[(part, (known[0][a], known[1][b])) for part, a, b in own] for own in parts]


def _sentences(words: Words) -> list[Words]:
    return [words[start:stop] for start, stop in itertools.pairwise(boundaries(words))]


def _rough_links(source: list[Sentence], target: list[Sentence]) -> list[Link]:
    """Link the words that are each other's nearest, in the whole of two long lines."""
    ours, theirs = (
        torch.cat([each.word_states()[-1] for each in side]) for side in (source, target)
    )
    cosines = ours @ theirs.T
    back = cosines.argmax(0).tolist()
    return [(i, j) for i, j in enumerate(cosines.argmax(1).tolist()) if back[j] == i]


load = PretrainedAligner
