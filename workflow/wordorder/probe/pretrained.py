"""Hugging Face checkpoints as frozen encoders. No other module needs `transformers`."""

import functools
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from wordorder.errors import UserError
from wordorder.nn.folder import TEXT
from wordorder.probe.detector import Reader
from wordorder.probe.examples import Tokenizer
from wordorder.text.vocabulary import PAD
from wordorder.util.files import PathLike, replacing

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


def fetch_checkpoint(name: str, folder: PathLike) -> None:
    """Save a checkpoint's weights, and in `text/` all that is needed to rebuild its model."""
    try:
        options = {"trust_remote_code": False}
        model = transformers.AutoModel.from_pretrained(name, **options)
        # With the space, a word alone is encoded as it would be inside a sentence.
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, add_prefix_space=True, **options
        )
    except (OSError, ValueError) as error:
        raise UserError(
            f"Cannot load the checkpoint '{name}': {str(error).splitlines()[0]} In "
            "`probing.pretrained`, give a model's name on the Hugging Face hub, or a folder with "
            "both a model and its tokenizer."
        ) from error
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise UserError(f"'{name}' has no tokenizer. Save one into it with `save_pretrained`.")
    with replacing(folder) as temporary:
        model.save_pretrained(temporary)
        model.config.save_pretrained(temporary / TEXT)
        tokenizer.save_pretrained(temporary / TEXT)


def pretrained_tokenizer(text: PathLike) -> Tokenizer:
    tokenizer = transformers.AutoTokenizer.from_pretrained(text, split_special_tokens=True)
    config = transformers.AutoConfig.from_pretrained(text)
    unknown = (tokenizer.unk_token_id or 0) + _SHIFT

    @functools.lru_cache(maxsize=500_000)
    def pieces(word: str) -> list[int]:
        ids = tokenizer([word], is_split_into_words=True, add_special_tokens=False)["input_ids"]
        # A tokenizer may drop a word, such as a lone joiner, but the word needs a state.
        return [number + _SHIFT for number in ids] or [unknown]

    def encode_words(words: Sequence[str]) -> list[list[int]]:
        return list(map(pieces, words))

    sample = tokenizer(["a"], is_split_into_words=True)
    ids = [number + _SHIFT for number in sample["input_ids"]]
    inner = [place for place, word in enumerate(sample.word_ids()) if word is not None]
    # RoBERTa and its kin keep their first two positions for padding.
    most = min(tokenizer.model_max_length, getattr(config, "max_position_embeddings", 10_000) - 2)
    return Tokenizer(encode_words, unknown, ids[: inner[0]], ids[inner[-1] + 1 :], most)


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
