"""From the config as Snakemake read it to a `Study`, before any job runs.

The user's value of a setting overrides the size's, which overrides the default.
"""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from wordorder.config import check
from wordorder.config.migration import upgrade_config
from wordorder.config.models import SIZE_KEYS
from wordorder.config.sections import LEAK_FREE, STUDIES, Alignment, Corpus, Probing, Study
from wordorder.config.systems import reordering_networks
from wordorder.config.types import Config, Item, validated
from wordorder.errors import UserError

logger = logging.getLogger(__name__)

_NUMBERS = ("tag:yaml.org,2002:int", "tag:yaml.org,2002:float")
SIZES = yaml.load(Path(__file__).with_name("sizes.yaml").read_bytes(), yaml.CSafeLoader)
_HEADING = "The config has errors:"
_PATHS = {"train", "dev", "test", "tests", "references", "trees", "links", "gold"}
_SCIENTIFIC = re.compile(r"[-+]?[\d.]{1,8}[eE][-+]?\d{1,2}")

Warn = Callable[[str], None]


def _nodes(node: yaml.Node) -> Iterator[yaml.Node]:
    yield node
    if isinstance(node, yaml.CollectionNode):
        for item in node.value:
            yield from _nodes(item[1] if isinstance(node, yaml.MappingNode) else item)


def _yaml_pitfalls(root: yaml.Node) -> Iterator[tuple[yaml.Node, str]]:
    """Find what YAML would silently misread: repeated keys, and numbers in base 8 or 60."""
    for node in _nodes(root):
        if isinstance(node, yaml.MappingNode):
            names = [key.value for key, _ in node.value]
            for place, (key, _) in enumerate(node.value):
                if key.value in names[:place] and key.value != "<<":
                    problem = "stands here a second time, which would hide the first. Join the two"
                    yield key, f"'{key.value}' {problem}."
        elif node.tag in _NUMBERS and re.search(r":|^[-+]?0+[1-7][0-7_]+$", node.value):
            base = 60 if ":" in node.value else 8
            hint = "120 for two hours in minutes" if base == 60 else "no leading zero"
            yield (
                node,
                f"YAML reads {node.value} in base {base}, as {yaml.safe_load(node.value):,}. Write "
                f"a plain number ({hint}), or put text in 'single quotes'.",
            )


def check_syntax(path: str | Path) -> None:
    if not Path(path).is_file():
        raise UserError(f"The config file {path} does not exist. Check its path.")
    try:
        text = Path(path).read_text(encoding="utf-8")
        # JSON, which Snakemake reads too, may be indented with tabs.
        root = yaml.compose(text.expandtabs() if Path(path).suffix == ".json" else text)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(
            f"{path}, line {line}: this is not YAML ({error.problem}). Indent with spaces, not "
            "tabs, and put text that has a colon or a backslash in 'single quotes'."
        ) from None
    except yaml.YAMLError:
        raise UserError(f"{path} has control characters. Save it as plain UTF-8 text.") from None
    if not isinstance(root, yaml.MappingNode):
        raise UserError(f"{path} has no 'key: value' lines. `wordorder init` writes a config.")
    for node, problem in _yaml_pitfalls(root):
        raise UserError(f"{path}, line {node.start_mark.line + 1}: {problem}")


def load_study(config: Mapping[str, Any], warn: Warn = logger.warning) -> Study:
    """Return the config with every setting filled in, or raise with what is wrong with it."""
    given = upgrade_config(_coerce_yaml_types(config), warn)
    study = validated(Study, _with_size(given), _HEADING)
    _refuse(check.misplaced_settings(given.get("models", {})))
    study = _with_derived_defaults(_without_missing_corpora(study, warn), given)
    _refuse(check.component_errors(study))
    pointer = replace(study.models["pointer"], pretrained=None, options={})
    defaults = {network.name: pointer for network in reordering_networks(study)}
    study = replace(study, models=defaults | study.models)
    _refuse(check.errors(study))
    for warning in check.warnings(study, given.get("models", {})):
        warn(warning)
    return study


def _refuse(errors: Iterable[str]) -> None:
    if lines := list(errors):
        raise UserError("\n  ".join([_HEADING, *lines]))


def _coerce_yaml_types(value: Any) -> Any:
    """Read `3e-3` as a number, and `no` as Norwegian. A key with no value has its default."""
    if isinstance(value, Mapping):
        items = (("no" if k is False else str(k), _coerce_yaml_types(v)) for k, v in value.items())
        nulls: Config = {"max_translations": None} | {name: Config() for name in STUDIES}
        return {k: nulls[k] if v is None else v for k, v in items if v is not None or k in nulls}
    if isinstance(value, list):
        return list(map(_coerce_yaml_types, value))
    # Inside a section, Snakemake's --config leaves every value a string.
    is_number = isinstance(value, str) and _SCIENTIFIC.fullmatch(value)
    return float(value) if is_number else None if value == "null" else value


def _overlay(under: Any, over: Any) -> Any:
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    return under | {key: _overlay(under.get(key), value) for key, value in over.items()}


def _with_size(given: Config) -> Config:
    size = SIZES.get(str(given.get("size")), SIZES[Study.size])
    # The size has settings for every study, but only the user can ask for one to run.
    size = {key: value for key, value in size.items() if key in given or key not in STUDIES}
    study = _overlay(size | {"il": LEAK_FREE}, given)
    if "smt" in given and "il" in given:
        study["smt"] = _overlay({"il": given["il"]}, study["smt"])
    models = study["models"]
    if isinstance(models, dict) and all(isinstance(each, dict) for each in models.values()):
        pointer = models["pointer"] | {"pretrained": None, "options": {}}
        shape = {key: models["translation"][key] for key in SIZE_KEYS}
        under = {name: pointer for name in models if name not in size["models"]} | {"probe": shape}
        study["models"] = {name: under.get(name, {}) | own for name, own in models.items()}
    return study


def _without_missing_corpora(study: Study, warn: Warn) -> Study:
    """Drop each corpus whose required `folder` is unset, with a warning or an error."""
    unset = {name: corpus for name, corpus in study.corpora.items() if not corpus.folder}
    missing = {name: corpus.needs_folder for name, corpus in unset.items() if corpus.needs_folder}
    sections: Config = {}
    for name, section in study.studies.items():
        wanted = section.corpora or list(study.corpora)
        for corpus in filter(missing.get, wanted):
            if missing.keys() >= set(wanted):
                raise UserError(f"corpora.{corpus}: {missing[corpus]}")
            warn(f"The {name} study runs without {corpus}. {missing[corpus]}")
        sections[name] = replace(section, corpora=[c for c in section.corpora if c not in missing])
    corpora = {name: corpus for name, corpus in study.corpora.items() if name not in missing}
    return replace(study, corpora=corpora or study.corpora, **sections)


def _with_derived_defaults(study: Study, given: Config) -> Study:
    """Fill in the defaults that follow from other settings."""
    corpora = {name: _corpus(name, corpus) for name, corpus in study.corpora.items()}
    trained = [name for name, corpus in corpora.items() if corpus.train]
    parallel = [name for name, corpus in corpora.items() if corpus.languages[1:]]
    sections: Config = {
        name: replace(each, corpora=each.corpora or (parallel if name == "analysis" else trained))
        for name, each in study.studies.items()
    }
    if study.analysis and "alignment" not in given["analysis"]:
        # Generated text needs no download, since a statistical aligner learns all its words.
        sources = (source for corpus in corpora.values() for source in corpus.train or [{}])
        best = Alignment("fast_align" if all("generate" in s for s in sources) else "pretrained")
        aligner = study.alignment if given.get("alignment") else best
        sections["analysis"] = replace(sections["analysis"], alignment=aligner)
    if study.probing:
        sections["probing"] = _probing(sections["probing"], corpora)
    return replace(study, corpora=corpora, **sections)


def _corpus(name: str, corpus: Corpus) -> Corpus:
    """Take the languages from the name, and put the `folder` before each relative path."""
    named = name.split("-") if re.fullmatch("[A-Za-z]{2,3}-[A-Za-z]{2,3}", name) else []
    folder = corpus.folder or ""

    def moved(value: Item, is_path: bool) -> Any:
        if isinstance(value, list):
            return [moved(item, is_path) for item in value]
        if isinstance(value, dict):
            keys = "file", "files", "links"
            return {key: moved(item, is_path or key in keys) for key, item in value.items()}
        return os.path.join(folder, value) if is_path and isinstance(value, str) else value

    data = vars(corpus) | {"gold": corpus.gold and vars(corpus.gold)}
    paths = {key: moved(data[key], key in ("references", "trees", "links")) for key in _PATHS}
    return replace(corpus, languages=corpus.languages or named, **paths)


def _probing(probing: Probing, corpora: Mapping[str, Corpus]) -> Probing:
    languages = [corpora[name].languages for name in probing.corpora if name in corpora]
    parallel, pretrained = any(codes[1:] for codes in languages), bool(probing.pretrained)
    own = parallel or not pretrained
    defaults: Config = {"wrd": own, "nmt": parallel, "untrained": own, "pretrained": pretrained}
    first = next((code for codes in languages for code in codes), "")
    conditions: Any = probing.conditions or list(filter(defaults.get, defaults))
    return replace(probing, language=probing.language or first, conditions=conditions)
