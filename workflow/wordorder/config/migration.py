"""Open the configs of earlier releases, whose aligners had other keys."""

from collections.abc import Callable, Mapping
from typing import Any


def upgraded(config: Mapping[str, Any], warn: Callable[[str], None]) -> Mapping[str, Any]:
    config = dict(config)
    if isinstance(analysis := config.get("analysis"), Mapping):
        config["analysis"] = upgraded(analysis, warn)
    if isinstance(config.get("alignment"), Mapping):
        alignment = config["alignment"] = dict(config["alignment"])
        if alignment.pop("add_agreed", False):
            warn("alignment.add_agreed is ignored, since the aligner's own links are now better.")
        if "bf16" in alignment:
            alignment.setdefault("precision", "auto" if alignment.pop("bf16") else "fp32")
    return config
