"""Resolve a study's config: the schema's default, then the size's table, then the user's value."""

import copy
import json
import os
import re
from collections.abc import Mapping
from typing import Any

from wordorder.text.languages import base, default_tokenizer, has_case

Config = dict[str, Any]

STUDIES = ("reordering", "smt", "probing")
DECODING_KEYS = ("beam", "length_penalty")
"""Keys of a model's section that training does not read."""
SHAPE_KEYS = ("layers", "width", "feed_forward", "heads")

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+")


def follow(node: Mapping[str, Any], schema: Mapping[str, Any]) -> Config:
    """Return a node of the schema with its `$ref` written out."""
    if "$ref" not in node:
        return dict(node)
    rest = {key: value for key, value in node.items() if key != "$ref"}
    return follow(schema["$defs"][node["$ref"].removeprefix("#/$defs/")], schema) | rest


def _child(node: Mapping[str, Any], key: str, schema: Mapping[str, Any]) -> Config:
    other = node.get("additionalProperties")
    return follow(node.get("properties", {}).get(key, other or {}), schema)


def as_meant(value: Any, node: Mapping[str, Any], schema: Mapping[str, Any]) -> Any:
    """Undo YAML's surprises: `3e-3` is a number, `no` is Norwegian, and a bare key is a section."""
    types = node.get("type", [])
    if isinstance(value, Mapping):
        items = (("no" if key is False else str(key), item) for key, item in value.items())
        return {key: as_meant(item, _child(node, key, schema), schema) for key, item in items}
    if isinstance(value, list):
        return [as_meant(item, follow(node.get("items", {}), schema), schema) for item in value]
    if value is None and types == "object":
        return {}
    if types == "string" and isinstance(value, int):
        return "no" if value is False else value if value is True else str(value)
    if node.get("format") == "path" and isinstance(value, str):
        return os.path.expanduser(value)
    if types in ("number", "integer") and isinstance(value, str) and _NUMBER.fullmatch(value):
        value = float(value)
    if types == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def _with_defaults(value: Any, node: Mapping[str, Any], schema: Mapping[str, Any]) -> Any:
    if not isinstance(value, dict):
        return value
    children = {key: _child(node, key, schema) for key in [*node.get("properties", {}), *value]}
    defaults = {key: child["default"] for key, child in children.items() if "default" in child}
    whole = copy.deepcopy(defaults) | value
    return {key: _with_defaults(item, children[key], schema) for key, item in whole.items()}


def _overlay(under: Mapping[str, Any], over: Mapping[str, Any]) -> Config:
    merged = dict(under)
    for key, value in over.items():
        both = isinstance(value, dict) and isinstance(under.get(key), dict)
        merged[key] = _overlay(under[key], value) if both else value
    return merged


def resolve(config: Config, schema: Mapping[str, Any], sizes: Mapping[str, Config]) -> Config:
    """Fill in every setting of a valid config."""
    size = sizes[config.get("size", schema["properties"]["size"]["default"])]
    # The size has settings for every study, but only the user can ask for one to run.
    size = {key: value for key, value in size.items() if key in config or key not in STUDIES}
    study: Config = _with_defaults(_overlay(size, config), schema, schema)
    for name, corpus in study["corpora"].items():
        if "languages" not in corpus and re.fullmatch("[A-Za-z]{2,3}-[A-Za-z]{2,3}", name):
            corpus["languages"] = name.split("-")
        if "folder" in corpus:
            _start_at(corpus["folder"], corpus)
    for section in STUDIES:
        if section in study:
            study[section].setdefault("corpora", list(study["corpora"]))
    if "probing" in study:
        _complete_probing(study["probing"], study["corpora"])
    return study


def _start_at(folder: str, corpus: Config) -> None:
    for holder in [corpus, *(s for part in ("train", "dev", "test") for s in corpus.get(part, []))]:
        for key in holder.keys() & {"file", "links"}:
            holder[key] = os.path.join(folder, holder[key])
        if "files" in holder:
            holder["files"] = [os.path.join(folder, name) for name in holder["files"]]


def _complete_probing(probing: Config, corpora: Config) -> None:
    languages = [corpora.get(name, {}).get("languages", [None]) for name in probing["corpora"]]
    probing.setdefault("language", languages[0][0])
    parallel, pretrained = any(len(codes) == 2 for codes in languages), bool(probing["pretrained"])
    own = parallel or not pretrained
    usual = {"wrd": own, "nmt": parallel, "untrained": own, "pretrained": pretrained}
    probing.setdefault("conditions", [name for name, wanted in usual.items() if wanted])


def folder_name(checkpoint: str) -> str:
    """Name the folders of a Hugging Face checkpoint, which is itself a name or a path."""
    return re.sub(r"[^\w.-]+", "--", checkpoint).strip(".-")


def evaluation_split(corpus: Config, name: str) -> str:
    """Name a corpus's dev or test set: the external one if there is one, else the hold-out."""
    return f"external-{name}" if name in corpus else name


def language_settings(study: Config, language: str) -> Config:
    """Return how a language is tokenised and truecased: by its code, unless the user says."""
    chosen = study["text"]["languages"]
    own = chosen.get(language, chosen.get(base(language), {}))
    tokenizer = "kytea" if own.get("kytea_model") else default_tokenizer(language)
    usual = {"tokenizer": tokenizer, "kytea_model": None, "truecase": has_case(language)}
    return {"language": language, **usual, **own}


def plain(*sections: Mapping[str, Any], **values: Any) -> Config:
    """Gather a job's settings as sorted, plain data: the only kind that Snakemake compares well."""
    merged = {key: value for section in (*sections, values) for key, value in section.items()}
    return json.loads(json.dumps(merged, sort_keys=True))
