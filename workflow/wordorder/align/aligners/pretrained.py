"""Link the words whose states in a multilingual encoder are alike (Dou and Neubig, 2021)."""

import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from wordorder.align.links import Link, Pair
from wordorder.config.sections import Alignment
from wordorder.errors import UserError
from wordorder.nn.device import own_device
from wordorder.util.files import PathLike, replacing
from wordorder.util.parallel import available_cores

try:
    import transformers
except ImportError:
    raise UserError(
        "The aligner `pretrained` needs the package transformers. "
        "Install wordorder with its extra, `[hf]`, or run with --use-conda."
    ) from None

logger = logging.getLogger(__name__)

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

LEARNS = False
THRESHOLD = 0.001

_PAIRS_AT_ONCE = 1000
_PIECES_IN_A_BATCH = {"cpu": 1024, "cuda": 16_384}


def _open(settings: Alignment) -> tuple[Any, Any, int]:
    """Return a checkpoint's model, its tokenizer, and the layer to read."""
    name, options = settings.checkpoint, {"trust_remote_code": False}
    try:
        config = transformers.AutoConfig.from_pretrained(name, **options)
        depth = config.num_hidden_layers
        if (layer := settings.layer or round(2 * depth / 3)) > depth:
            raise UserError(f"'{name}' has {depth} layers, and so no layer {layer}. Name a lower.")
        # With the space, a first word is encoded as it would be inside a sentence.
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, add_prefix_space=True, split_special_tokens=True, **options
        )
        model = transformers.AutoModel.from_pretrained(name, dtype=torch.float32, **options)
    except (OSError, ValueError) as error:
        raise UserError(
            f"Cannot load the checkpoint '{name}': {str(error).splitlines()[0]} Give a model's "
            "name on the Hugging Face hub, or a folder with both a model and its tokenizer."
        ) from error
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise UserError(f"'{name}' has no tokenizer. Save one into it with `save_pretrained`.")
    return model, tokenizer, layer


def fetch(settings: Alignment, folder: PathLike) -> None:
    """Copy the checkpoint to a folder, for jobs that have no network."""
    model, tokenizer, _ = _open(settings)
    with replacing(folder) as temporary:
        model.save_pretrained(temporary)
        tokenizer.save_pretrained(temporary)


class Encoder:
    """Gives the state of each piece of a sentence, and the word that the piece is of."""

    def __init__(self, settings: Alignment, device: torch.device) -> None:
        model, self._tokenizer, self._layer = _open(settings)
        config, self._device = model.config, device
        model = model.get_encoder() if config.is_encoder_decoder else model
        if layers := getattr(getattr(model, "encoder", None), "layer", None):
            # Of BERT and its kin, the higher layers need not run.
            del layers[self._layer :]
        self._model = model.to(device).eval()
        # RoBERTa and its kin keep their first two positions for padding.
        positions = getattr(config, "max_position_embeddings", 10_000) - 2
        self._longest = min(self._tokenizer.model_max_length, positions)

    def _states(self, windows: Sequence[list[int]]) -> dict[int, Tensor]:
        """Encode lists of ids in batches of like length. Give each one's [pieces, width]."""
        waiting = sorted(range(len(windows)), key=lambda n: -len(windows[n]))
        states: dict[int, Tensor] = {}
        while waiting:
            size = max(1, _PIECES_IN_A_BATCH[self._device.type] // len(windows[waiting[0]]))
            batch, waiting = waiting[:size], waiting[size:]
            rows = [torch.tensor(windows[n]) for n in batch]
            ids = pad_sequence(rows, True, self._tokenizer.pad_token_id or 0)
            mask = pad_sequence(list(map(torch.ones_like, rows)), True)
            output = self._model(
                input_ids=ids.to(self._device),
                attention_mask=mask.to(self._device),
                output_hidden_states=True,
            )
            states.update(zip(batch, output.hidden_states[self._layer], strict=True))
        return states

    @torch.no_grad()
    def __call__(self, sentences: Sequence[list[str]]) -> list[tuple[Tensor, list[int]]]:
        """A sentence that is too long for the model is read in several windows."""
        sample = self._tokenizer(["a"], is_split_into_words=True)
        inner = [place for place, word in enumerate(sample.word_ids()) if word is not None]
        before, after = sample["input_ids"][: inner[0]], sample["input_ids"][inner[-1] + 1 :]
        room = self._longest - len(before) - len(after)
        encoded = self._tokenizer(sentences, is_split_into_words=True, add_special_tokens=False)
        # A tokenizer may drop every word of a sentence, which then has one empty window.
        parts = [
            [ids[start : start + room] for start in range(0, len(ids) or 1, room)]
            for ids in encoded["input_ids"]
        ]
        states = self._states([before + part + after or [0] for own in parts for part in own])
        numbers = itertools.count()
        return [
            (
                torch.cat([states[next(numbers)][len(before) :][: len(part)] for part in own]),
                encoded.word_ids(number),
            )
            for number, own in enumerate(parts)
        ]


def linked_pieces(source: Tensor, target: Tensor) -> list[list[int]]:
    """Given states [S, D] and [T, D], list the pairs of pieces that choose each other."""
    likeness = source @ target.T
    chosen = (likeness.softmax(0) > THRESHOLD) & (likeness.softmax(1) > THRESHOLD)
    return chosen.nonzero().tolist()


def align(pairs: Iterable[Pair], settings: Alignment, workers: int) -> Iterator[list[Link]]:
    threads, waiting, done = torch.get_num_threads(), iter(pairs), 0
    torch.set_num_threads(min(workers, available_cores()))
    try:
        with own_device() as device:
            encode = Encoder(settings, device)
            while some := list(itertools.islice(waiting, _PAIRS_AT_ONCE)):
                sides = encode([side for pair in some for side in pair])
                for (source, left), (target, right) in zip(sides[::2], sides[1::2], strict=True):
                    yield sorted({(left[i], right[j]) for i, j in linked_pieces(source, target)})
                done += len(some)
                logger.info(f"Aligned {done:,} pairs on {device}")
    finally:
        torch.set_num_threads(threads)
