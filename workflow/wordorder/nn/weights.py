"""A network's weights and config in a model folder."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from wordorder.components import ENCODERS
from wordorder.config.models import Architecture
from wordorder.config.types import structure
from wordorder.errors import UserError
from wordorder.nn.device import use_device
from wordorder.nn.folder import WEIGHTS, Device
from wordorder.util.files import PathLike


def stored_config(folder: PathLike, description: Mapping[str, Any]) -> Architecture:
    """Return a saved network's config, with the folder's own copy of a user's encoder."""
    config = structure(Architecture, description["architecture"])
    return replace(config, encoder=ENCODERS.find_stored(folder, config.encoder).reference)


def _named(model: nn.Module, prefix: str | None) -> dict[str, Tensor]:
    return {name: x for name, x in model.state_dict().items() if prefix and name.startswith(prefix)}


def save_weights(model: nn.Module, folder: Path, unsaved: str | None = None) -> None:
    # Copies, since safetensors refuses views of one buffer, which a GRU's weights can be.
    state, skipped = model.state_dict(), _named(model, unsaved)
    weights = {name: x.to("cpu", copy=True) for name, x in state.items() if name not in skipped}
    (folder / WEIGHTS).write_bytes(save(weights))


def load_weights(
    model: nn.Module, folder: PathLike, device: Device = "cpu", unsaved: str | None = None
) -> None:
    """Make a network ready to use. With no device, it goes to a GPU if there is one."""
    path = Path(folder, WEIGHTS)
    try:
        model.load_state_dict(_named(model, unsaved) | load_file(path))
    except (OSError, SafetensorError) as error:
        raise UserError(f"Cannot read {path} ({error}). Copy the model folder again.") from error
    model.to(use_device(device)).eval()
