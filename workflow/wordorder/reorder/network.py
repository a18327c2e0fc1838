"""Build a reorderer's network from its description."""

from torch import nn

from wordorder.components import Component
from wordorder.config.models import Architecture
from wordorder.nn.folder import Description


def build(reorderer: Component, config: Architecture, description: Description) -> nn.Module:
    states = [description["pretrained"]["width"]] if "pretrained" in description else []
    return reorderer.get("Network")(
        config.with_options(reorderer), description["vocabulary"], *states
    )
