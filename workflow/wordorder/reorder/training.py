"""Build and train the reorderers' networks."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

from torch import nn

from wordorder.nn.folder import TEXT
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.settings import Architecture
from wordorder.nn.train.fitting import Fit, fit
from wordorder.reorder.reorderers.pointer.network import Pointer
from wordorder.text.vocabulary import Vocabulary
from wordorder.util.files import PathLike

NETWORKS: dict[str, Callable[[Architecture, int], nn.Module]] = {
    "pointer": Pointer,
    "transformer": lambda shape, vocabulary: Seq2Seq(shape, [vocabulary]),
}


def build(description: Mapping[str, Any]) -> nn.Module:
    shape = Architecture.pick(description["architecture"])
    return NETWORKS[description["kind"]](shape, description["vocabulary"])


def train_reorderer(kind: str, subwords: PathLike, job: Fit) -> None:
    description = {
        "kind": kind,
        "architecture": asdict(Architecture.pick(job.settings)),
        "vocabulary": len(Vocabulary.load(subwords)),
    }
    fit(partial(build, description), job, description, {TEXT: subwords})
