"""The encoder-decoder model that both translates and reorders."""

from collections.abc import Sequence

from torch import Tensor, nn
from torch.nn import functional

from wordorder.config.models import Architecture
from wordorder.nn.batches import Batch
from wordorder.nn.decoder import Decoder
from wordorder.nn.encoder import Encoder
from wordorder.nn.layers import Embedding, linear, sinusoids
from wordorder.nn.loss import Loss
from wordorder.text.vocabulary import PAD, START


class Seq2Seq(nn.Module):
    """Given one vocabulary size, both sides share an embedding; the output layer is always tied.

    A `guided` model also gets each source piece's place in the target's order, as predicted.
    """

    def __init__(
        self, config: Architecture, vocabularies: Sequence[int], guided: bool = False
    ) -> None:
        super().__init__()
        self.loss = Loss(config.label_smoothing)
        self._embeddings = [Embedding(size, config.width) for size in vocabularies]
        self.embeddings = nn.ModuleList(self._embeddings)
        self.encoder = Encoder(config)
        self.decoder = Decoder(config)
        self.guide = linear(config.width, config.width) if guided else None

    @property
    def source_embedding(self) -> Embedding:
        return self._embeddings[0]

    @property
    def target_embedding(self) -> Embedding:
        return self._embeddings[-1]

    def encode(self, source: Tensor, places: Tensor | None = None) -> tuple[list[Tensor], Tensor]:
        """Return the cross-attention keys and values of a source [B, S], and its padding mask."""
        embedded, mask = self.source_embedding(source), source != PAD
        if self.guide and places is not None:
            embedded = embedded + self.guide(sinusoids(places, embedded.size(-1)))
        return self.decoder.keys_values(self.encoder(embedded, mask)), mask

    def project(self, states: Tensor) -> Tensor:
        return functional.linear(states, self.target_embedding.weight)

    def states(self, source: Tensor, target: Tensor, places: Tensor | None = None) -> Tensor:
        """Return the state [B, T, D] that predicts each position of a target from those before."""
        previous = functional.pad(target[:, :-1], (1, 0), value=START)
        return self.decoder(self.target_embedding(previous), *self.encode(source, places))

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        states = self.states(batch["source"], batch["target"], batch.get("places"))
        return {"loss": self.loss(states, self.target_embedding.weight, batch["target"])}
