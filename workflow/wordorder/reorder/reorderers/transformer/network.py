"""Anirudh and Murthy's reorderer: sequence to sequence, with one embedding for both sides."""

from wordorder.config.models import Architecture
from wordorder.nn.seq2seq import Seq2Seq


class Network(Seq2Seq):
    def __init__(self, config: Architecture, vocabulary: int) -> None:
        super().__init__(config, [vocabulary])
