"""Say, before a run, why a finished network would be trained again.

The Snakefile imports this: standard library only.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from wordorder.components import Component
from wordorder.config.models import Architecture
from wordorder.errors import UserError
from wordorder.nn.folder import read_description
from wordorder.nn.train.identity import Description, describe_shape, training_code
from wordorder.nn.train.migration import FORMAT_1_CODE


def reasons_to_retrain(
    folders: Sequence[str],
    checkpoints: str,
    shape: Architecture | None,
    training: Mapping[str, Any],
    components: Sequence[Component],
) -> list[str] | None:
    """Compare the first folder that holds a network with the plan; None if there is none.

    The data is not known until the jobs before the training have run.
    """
    now = {"training": training, "code": training_code(components)}
    if shape:
        now["architecture"] = describe_shape(shape)
    for folder in folders:
        try:
            before = read_description(folder, verify=False)
        except UserError:
            continue
        kept = any(Path(checkpoints).glob("*/checkpoint.pt"))
        return list(_changes(before, now)) or ([] if kept else ["its checkpoint was deleted"])
    return None


def _changes(before: Description, now: Description) -> Iterator[str]:
    for section in ("architecture", "training"):
        for key, value in now.get(section, {}).items():
            if (old := before.get(section, {}).get(key, value)) != value:
                yield f"{key}: {old} → {value}"
    for part, value in now["code"].items():
        if before.get("code", FORMAT_1_CODE).get(part, value) != value:
            yield f"the {'shared training code' if part == 'revision' else part} has changed"
