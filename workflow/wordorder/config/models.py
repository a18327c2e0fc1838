"""The settings of a network, of its training and of its search."""

from dataclasses import KW_ONLY, replace
from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt

from wordorder.components import Component
from wordorder.config.types import Count, Path, Share, default, settings

SIZE_KEYS = ("layers", "width", "feed_forward", "heads")


@settings
class Architecture:
    """A network's shape. Components get one."""

    _: KW_ONLY
    layers: Count
    """Layers of the encoder, and of the decoder if there is one."""
    width: Annotated[int, Field(ge=2)]
    """The size of a hidden state."""
    feed_forward: Count
    """The inner size of the feed-forward sublayer."""
    heads: Annotated[int, Field(ge=2)]
    """Attention heads: an even number that divides the width."""
    encoder: str = "san"
    """The encoder's [name](probing.md) or [path](components.md). The probing study sets its own."""
    dropout: Share = 0
    """Dropout on embeddings and on each sublayer's output."""
    attention_dropout: Share = 0
    """Dropout on attention weights."""
    word_dropout: Share = 0
    """The share of input pieces that `pointer` or `pairwise` sees as unknown in training."""
    label_smoothing: Share = 0
    """Label smoothing, for models with a decoder."""
    pretrained: Path | None = None
    """For `pointer` and `pairwise`: a checkpoint whose frozen states join each word's vector."""
    options: dict[str, bool | int | float | str] = default({})
    """Values for the [`OPTIONS`](components.md#options) that the encoder or reorderer declares."""

    def with_options(self, *components: Component) -> "Architecture":
        """Fill in the options that these components declare, and that have no value yet."""
        declared = {key: value for each in components for key, value in each.options.items()}
        return replace(self, options=declared | self.options)


@settings
class Optimisation:
    _: KW_ONLY
    steps: Count
    """The most updates to train for."""
    batch_size: Count
    """The size of a batch, in `batch_unit`."""
    learning_rate: Annotated[float, Field(gt=0)]
    """The rate at the end of the warm-up."""
    validate_every: Count
    """Steps between validations on dev."""
    batch_unit: Literal["tokens", "sentences"] = "tokens"
    """Tokens are counted on the longer side, with padding."""
    accumulate: Count = 1
    """Batches in each update."""
    optimizer: Literal["adamw", "muon"] = "adamw"
    """With `muon`, the hidden matrices get orthogonalised updates, and the rest AdamW's."""
    warmup: NonNegativeFloat = 0.1
    """The number of warm-up steps or, if below 1, their share of `steps`."""
    schedule: Literal["linear", "inverse-sqrt", "constant"] = "linear"
    """How the rate falls after the warm-up."""
    weight_decay: NonNegativeFloat = 0
    """Decoupled decay, on matrices only."""
    clip: NonNegativeFloat = 0
    """The greatest norm of a gradient, or 0 for no limit."""
    patience: NonNegativeInt = 0
    """Stop after this many validations without a gain, or with 0 never."""
    average: Count = 1
    """Average the weights of this many last validations. With 1, the best are kept instead."""


@settings
class Decoding:
    """Settings of the search, which do not affect training. The size sets their defaults."""

    _: KW_ONLY
    beam: Count | None = None
    """The beam of the search. Changing it trains nothing again."""
    length_penalty: NonNegativeFloat | None = None
    """The exponent of a translator's length penalty. Changing it trains nothing again."""


@settings
class ModelSettings(Decoding, Optimisation, Architecture):
    """A section under `models`."""
