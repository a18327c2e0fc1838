"""From the config as Snakemake read it to a `Study`, before any job runs."""

import logging
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from wordorder.config.check import component_faults, doubts, faults, misplaced_settings
from wordorder.config.migration import upgraded
from wordorder.config.resolve import resolve, with_every_model
from wordorder.config.schema import as_meant, schema_faults, written_out
from wordorder.config.sections import STUDIES, Study
from wordorder.config.typed import Config
from wordorder.errors import UserError

logger = logging.getLogger(__name__)


def load_study(
    config: Mapping[str, Any], schemas: Path, warn: Callable[[str], None] = logger.warning
) -> Study:
    """Return the config with every setting filled in, or raise with what is wrong with it."""
    schema, sizes = (
        yaml.load((schemas / name).read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        for name in ("config.schema.yaml", "sizes.yaml")
    )
    schema = written_out(schema, schema["$defs"])
    given = as_meant(upgraded(config, warn), schema)
    _refuse(schema_faults(given, schema))
    _refuse(misplaced_settings(given.get("models", {})))
    study = resolve(_obtainable(given, warn), sizes)
    _refuse(component_faults(study))
    study = with_every_model(study)
    _refuse(faults(study))
    for doubt in doubts(study, given.get("models", {})):
        warn(doubt)
    return study


def _refuse(found: Iterable[str]) -> None:
    if lines := [f"  {fault}" for fault in found]:
        raise UserError("\n".join(["The config needs mending:", *lines]))


def _obtainable(config: Mapping[str, Any], warn: Callable[[str], None]) -> Config:
    """Leave out each corpus that waits for its folder, and say so if a study wants it."""
    corpora = config["corpora"]
    absent = [name for name, c in corpora.items() if "needs_folder" in c and "folder" not in c]
    kept = {**config, "corpora": {name: c for name, c in corpora.items() if name not in absent}}
    for section in config.keys() & STUDIES:
        wanted = config[section].get("corpora", list(corpora))
        left = [name for name in wanted if name not in absent]
        if "corpora" in config[section]:
            kept[section] = config[section] | {"corpora": left}
        for name in (name for name in wanted if name in absent):
            if not left:
                raise UserError(f"corpora.{name}: {corpora[name]['needs_folder']}")
            warn(f"The {section} study runs without {name}. {corpora[name]['needs_folder']}")
    return kept
