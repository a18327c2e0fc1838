"""Hugging Face checkpoints as frozen encoders."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from wordorder.errors import UserError
from wordorder.nn.folder import TEXT
from wordorder.probe.detector import Reader
from wordorder.probe.examples import Tokenizer
from wordorder.text.vocabulary import PAD
from wordorder.util.files import PathLike, replacing, write_json

try:
    import transformers
except ImportError:
    raise UserError(
        "`probing.pretrained` needs the package transformers. "
        "Install wordorder with its extra, `[hf]`, or run with --use-conda."
    ) from None

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

# A checkpoint's ids are raised by one, since 0 is padding to us but may be a piece to it.
_SHIFT = 1

ORIGIN = "origin.json"
"""In `text/`, and so in no training's key: the checkpoint's name, and its commit on the hub."""


def _commit(model_id: str, revision: str) -> str:
    """The hub's cache keeps a model's files in a folder that is named after their commit."""
    config = transformers.utils.cached_file(model_id, transformers.CONFIG_NAME, revision=revision)
    return Path(str(config)).parent.name


def fetch_checkpoint(name: str, folder: PathLike) -> None:
    """Save a checkpoint's weights, and in `text/` all that is needed to rebuild its model.

    `name` is a folder, or a model on the hub with or without `@revision`.
    """
    local = Path(name).is_dir()
    model_id, _, revision = (name, "", "") if local else name.partition("@")
    try:
        options: dict[str, Any] = {"trust_remote_code": False, "revision": revision or "main"}
        model = transformers.AutoModel.from_pretrained(model_id, **options)
        # With the space, a word alone is encoded as it would be inside a sentence.
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            model_id, add_prefix_space=True, **options
        )
        commit = None if local else _commit(model_id, options["revision"])
    except ImportError as error:
        raise UserError(
            f"The checkpoint '{name}' needs another package: {' '.join(str(error).split())}"
        ) from error
    except (OSError, ValueError) as error:
        raise UserError(
            f"Cannot load the checkpoint '{name}': {str(error).splitlines()[0]} In "
            "`probing.pretrained`, give a model's name on the Hugging Face hub, with or without "
            "@revision, or a folder with both a model and its tokenizer."
        ) from error
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise UserError(f"'{name}' has no tokenizer. Save one into it with `save_pretrained`.")
    with replacing(folder) as temporary:
        model.save_pretrained(temporary)
        model.config.save_pretrained(temporary / TEXT)
        tokenizer.save_pretrained(temporary / TEXT)
        write_json(temporary / TEXT / ORIGIN, {"checkpoint": model_id, "revision": commit})


def _around(inner: list[int], whole: list[int]) -> tuple[list[int], list[int]]:
    """Return what stands before and after the first occurrence of a run of ids."""
    start = next(i for i in range(len(whole)) if whole[i : i + len(inner)] == inner)
    return whole[:start], whole[start + len(inner) :]


def _most_pieces(tokenizer: Any, config: Any) -> int:
    positions = getattr(config, "max_position_embeddings", None) or -1
    # XLNet says -1 for no limit. RoBERTa and its kin keep their first two positions for padding.
    return min(tokenizer.model_max_length, (positions if positions > 0 else 10_000) - 2)


def pretrained_tokenizer(text: PathLike) -> Tokenizer:
    tokenizer = transformers.AutoTokenizer.from_pretrained(text, split_special_tokens=True)
    config = transformers.AutoConfig.from_pretrained(text)
    unknown = (tokenizer.unk_token_id or 0) + _SHIFT

    def encode(text: str, markers: bool = False) -> list[int]:
        ids = tokenizer([text], is_split_into_words=True, add_special_tokens=markers)["input_ids"]
        return [number + _SHIFT for number in ids]

    @functools.lru_cache(maxsize=500_000)
    def pieces(word: str) -> list[int]:
        # A tokenizer may drop a word, such as a lone joiner, but the word needs a state.
        return encode(word) or [unknown]

    letter = encode("a")
    # A tokenizer of bytes, such as ByT5's, marks no word's start, but has a piece for the space.
    space = [] if tokenizer.is_fast else encode("a a")[len(letter) : -len(letter)]

    def encode_words(words: Sequence[str]) -> list[list[int]]:
        return [*(pieces(word) + space for word in words[:-1]), *map(pieces, words[-1:])]

    before, after = _around(letter, encode("a", markers=True))
    return Tokenizer(encode_words, unknown, before, after, _most_pieces(tokenizer, config))


class PretrainedReader(Reader):
    """Has the checkpoint's `weights` if they are given, and otherwise random ones."""

    capturable = False

    def __init__(self, text: PathLike, weights: PathLike | None = None) -> None:
        super().__init__()
        config = transformers.AutoConfig.from_pretrained(text)
        model: Any = (
            transformers.AutoModel.from_pretrained(weights, dtype=torch.float32)
            if weights
            else transformers.AutoModel.from_config(config, dtype=torch.float32)
        )
        self.model = (model.get_encoder() if config.is_encoder_decoder else model).eval()
        self.padding = getattr(config, "pad_token_id", None) or 0
        with torch.no_grad():
            states = self(torch.full((1, 2), 5))
        self.depth, self.width = len(states) - 1, states[-1].size(-1)

    def forward(self, source: Tensor) -> list[Tensor]:
        mask = source != PAD
        ids = torch.where(mask, source - _SHIFT, self.padding)
        output = self.model(input_ids=ids, attention_mask=mask.long(), output_hidden_states=True)
        return [functional.layer_norm(x, x.shape[-1:]) for x in output.hidden_states]
