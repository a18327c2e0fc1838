"""Resolve a study's config: the default, then the size's table, then the user's value."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from wordorder.config.models import SIZE_KEYS
from wordorder.config.sections import STUDIES, Study
from wordorder.config.systems import all_reorderers
from wordorder.config.typed import Config, structure


def _overlay(under: Mapping[str, Any], over: Mapping[str, Any]) -> Config:
    merged = dict(under)
    for key, value in over.items():
        both = isinstance(value, dict) and isinstance(under.get(key), dict)
        merged[key] = _overlay(under[key], value) if both else value
    return merged


def resolve(config: Config, sizes: Mapping[str, Config]) -> Study:
    """Fill in every setting of a config that the schema has passed."""
    size = sizes[config.get("size", Study.size)]
    # The size has settings for every study, but only the user can ask for one to run.
    size = {key: value for key, value in size.items() if key in config or key not in STUDIES}
    study = _overlay(size, config)
    study["corpora"] = {name: _corpus(name, corpus) for name, corpus in study["corpora"].items()}
    trained = [name for name, corpus in study["corpora"].items() if "train" in corpus]
    parallel = [name for name, corpus in study["corpora"].items() if len(corpus["languages"]) > 1]
    for section in study.keys() & STUDIES:
        study[section] = {
            "corpora": parallel if section == "analysis" else trained,
            **study[section],
        }
    if "analysis" in study:
        study["analysis"].setdefault("alignment", study.get("alignment") or _best_aligner(study))
    if "smt" in study:
        study["smt"]["il"] = study.get("il", {}) | study["smt"].get("il", {})
    study["il"] = vars(Study.il) | study.get("il", {})
    for settings in study.get("alignment", {}), study.get("analysis", {}).get("alignment", {}):
        if settings.get("binary"):
            settings.setdefault("model", "fast_align")
    if "probing" in study:
        study["probing"] = _probing(study["probing"], study["corpora"])
    models = study["models"]
    # A reorderer that the size does not know is trained as the pointer is.
    usual = models["pointer"] | {"pretrained": None}
    models = {name: m if name in size["models"] else usual | m for name, m in models.items()}
    models["probe"] = {key: models["translation"][key] for key in SIZE_KEYS} | models["probe"]
    return structure(Study, study | {"models": models})


def with_every_model(study: Study) -> Study:
    """Give each reorderer that has no section under `models` the pointer's."""
    pointer = replace(study.models["pointer"], pretrained=None)
    usual = {system.network.name: pointer for system in all_reorderers(study)}
    return replace(study, models=usual | study.models)


def _best_aligner(study: Config) -> Config:
    """Generated text needs no download, since a statistical aligner learns all its words."""
    sources = (s for corpus in study["corpora"].values() for s in corpus.get("train", [{}]))
    return (
        {"model": "fast_align"}
        if all("generate" in s for s in sources)
        else {"model": "pretrained"}
    )


def _corpus(name: str, corpus: Config) -> Config:
    named = re.fullmatch("[A-Za-z]{2,3}-[A-Za-z]{2,3}", name)
    corpus = {"languages": name.split("-") if named else [], **corpus}
    return _start_at(corpus["folder"], corpus) if "folder" in corpus else corpus


def _start_at(folder: str, corpus: Config) -> Config:
    """Put a folder before each relative path of a corpus."""

    def paths(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: paths(item) for key, item in value.items()}
        return list(map(paths, value)) if isinstance(value, list) else os.path.join(folder, value)

    def moved(section: Config, *keys: str) -> Config:
        return section | {key: paths(section[key]) for key in keys if key in section}

    def sources(listed: list[Config]) -> list[Config]:
        return [moved(source, "file", "files") for source in listed]

    parts = {key: sources(corpus[key]) for key in ("train", "dev", "test") if key in corpus}
    tests = {name: sources(listed) for name, listed in corpus.get("tests", {}).items()}
    gold = {"gold": moved(corpus["gold"], "files", "links")} if "gold" in corpus else {}
    return moved(corpus, "links", "references") | parts | gold | {"tests": tests}


def _probing(probing: Config, corpora: Config) -> Config:
    languages = [corpora.get(name, {}).get("languages") or [""] for name in probing["corpora"]]
    parallel = any(len(codes) == 2 for codes in languages)
    pretrained = bool(probing.get("pretrained"))
    own = parallel or not pretrained
    usual = {"wrd": own, "nmt": parallel, "untrained": own, "pretrained": pretrained}
    conditions = [name for name, wanted in usual.items() if wanted]
    return {"language": languages[0][0], "conditions": conditions, **probing}
