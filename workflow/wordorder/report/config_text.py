"""Write a resolved study as a config file that gives the same study."""

import dataclasses
from typing import Any

import yaml

from wordorder.config.models import SIZE_KEYS
from wordorder.config.sections import Corpus, Study

# A corpus's folder has been joined to its paths already.
_SPENT: dict[type, set[str]] = {Corpus: {"folder", "needs_folder"}}
# `probing.encoders` names these models' encoders, and a frozen one has the translator's shape.
_SET_ELSEWHERE = {"wrd": ["encoder"], "translation": ["encoder"], "probe": ["encoder", *SIZE_KEYS]}


def _data(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        # Left out, a key is None or empty again.
        return {
            field.name: _data(item)
            for field in dataclasses.fields(value)
            if (item := getattr(value, field.name)) not in ([], {})
            and (item is not None or field.name == "max_translations")
            and field.name not in _SPENT.get(type(value), set())
        }
    if isinstance(value, dict):
        return {key: _data(item) for key, item in value.items()}
    return list(map(_data, value)) if isinstance(value, list) else value


def config_text(study: Study) -> str:
    config = _data(study)
    for name, model in config.get("models", {}).items():
        for key in _SET_ELSEWHERE.get(name, ()):
            del model[key]
    return yaml.safe_dump(
        config, allow_unicode=True, sort_keys=False, default_flow_style=None, width=96
    )
