"""Check a study's config before any job runs. Snakemake brings the two packages that this needs."""

import logging
import shutil
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from wordorder.config.resolve import (
    SHAPE_KEYS,
    STUDIES,
    Config,
    as_meant,
    folder_name,
    language_settings,
    resolve,
)
from wordorder.errors import UserError, suggestion
from wordorder.text.languages import base

logger = logging.getLogger(__name__)

SOURCE_KINDS = ("files", "file", "url", "mtdata", "generate")


def load_study(
    config: Mapping[str, Any], schemas: Path, warn: Callable[[str], None] = logger.warning
) -> Config:
    """Return the config with every setting filled in, or raise with all that is wrong with it."""
    schema, sizes = (
        yaml.safe_load((schemas / name).read_text(encoding="utf-8"))
        for name in ("config.schema.yaml", "sizes.yaml")
    )
    config = as_meant(config, schema, schema)
    faults = [f for e in Draft202012Validator(schema).iter_errors(config) for f in _describe(e)]
    if not faults:
        study = resolve(_obtainable(config, warn), schema, sizes)
        faults = [*_corpus_faults(study), *_model_faults(study)] or [*_study_faults(study)]
        faults = faults or [*_smt_faults(study), *_probing_faults(study)]
    if faults:
        raise UserError("\n".join(["The config needs mending:", *(f"  {f}" for f in faults)]))
    if "smt" in study and (lmplz := study["smt"]["language_model"]["lmplz"]):
        program = "lmplz" if lmplz == "auto" else lmplz
        if not (shutil.which(program) or shutil.which(program.partition(" ")[0])):
            warn(f"'{program}' is not on the PATH here. A large language model will need it.")
    return study


def _obtainable(config: Mapping[str, Any], warn: Callable[[str], None]) -> Config:
    """Leave out each corpus that waits for its folder, and say so if a study wants it."""
    corpora = config["corpora"]
    absent = [name for name, c in corpora.items() if "needs_folder" in c and "folder" not in c]
    kept = {**config, "corpora": {name: c for name, c in corpora.items() if name not in absent}}
    for section in config.keys() & STUDIES:
        wanted = config[section].get("corpora", list(corpora))
        kept[section] = config[section] | {"corpora": [c for c in wanted if c not in absent]}
        for name in (name for name in wanted if name in absent):
            if not kept[section]["corpora"]:
                raise UserError(f"corpora.{name}: {corpora[name]['needs_folder']}")
            warn(f"The {section} study runs without {name}. {corpora[name]['needs_folder']}")
    return kept


def _describe(error: ValidationError) -> Iterator[str]:
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in error.path)
    place = "".join(parts).lstrip(".") or "top level"
    node: Any = error.schema
    value: Any = error.instance
    if error.validator == "additionalProperties":
        for key in sorted(value.keys() - node["properties"].keys()):
            yield f"{place}: there is no key '{key}'. {suggestion(key, node['properties'])}"
    elif error.validator == "enum":
        yield f"{place}: '{value}' is not allowed. {suggestion(str(value), node['enum'])}"
    elif error.validator == "type" and node["type"] == "array":
        yield f"{place}: this must be a list. Put it in [brackets], or start each item with '- '."
    else:
        yield f"{place}: {error.message}. {node.get('description', '')}".rstrip()


def _missing(place: str, *paths: str | None) -> Iterator[str]:
    for path in filter(None, paths):
        if not Path(path).exists():
            yield f"{place}: {path} does not exist. Relative paths start at {Path.cwd()}."


def _source_faults(place: str, source: Config, sides: int) -> Iterator[str]:
    if sum(kind in source for kind in SOURCE_KINDS) != 1:
        yield f"{place}: a source needs exactly one of: {', '.join(SOURCE_KINDS)}."
    if "files" in source and len(source["files"]) != sides:
        yield f"{place}: 'files' needs a file for each language ({sides}). A table goes in 'file'."
    yield from _missing(place, *source.get("files", []), source.get("file"))


def _corpus_faults(study: Config) -> Iterator[str]:
    for name, corpus in study["corpora"].items():
        place, languages = f"corpora.{name}", corpus.get("languages")
        if not languages:
            yield f"{place}: the name is not two codes and a hyphen, so add 'languages: [en, de]'."
            continue
        for part in ("train", "dev", "test"):
            for number, source in enumerate(corpus.get(part, []), 1):
                yield from _source_faults(f"{place}.{part}[{number}]", source, len(languages))
        yield from _missing(f"{place}.links", corpus.get("links"))
        tokenizers = [language_settings(study, code)["tokenizer"] for code in languages]
        if "links" in corpus and tokenizers != ["none", "none"]:
            yield (
                f"{place}.links: links count the tokens of your own text, so set 'tokenizer: none' "
                "for both languages under 'text.languages'."
            )
    if study["alignment"]["binary"] and study["alignment"]["model"] != "fast_align":
        yield "alignment: 'binary' names a fast_align program, so it goes with no other 'model'."
    used = {code for corpus in study["corpora"].values() for code in corpus.get("languages", [])}
    for code, language in study["text"]["languages"].items():
        place = f"text.languages.{code}"
        if code not in used | set(map(base, used)):
            yield f"{place}: no corpus has this language. {suggestion(code, used)}"
        yield from _missing(place, language.get("kytea_model"))


def _model_faults(study: Config) -> Iterator[str]:
    for name, model in study["models"].items():
        if name != "probe" and (model["width"] % model["heads"] or model["heads"] % 2):
            yield (
                f"models.{name}: 'heads' ({model['heads']}) must be even, "
                f"and divide 'width' ({model['width']})."
            )
    for key in sorted(study["models"]["probe"].keys() & SHAPE_KEYS):
        yield f"models.probe.{key}: a frozen encoder's shape is that of 'models.translation'."
    for name in ("transformer", "pointer"):
        if "length_penalty" in study["models"][name]:
            yield f"models.{name}.length_penalty: only 'models.translation' has one. Remove it."


def _study_faults(study: Config) -> Iterator[str]:
    for section in STUDIES:
        for name in study.get(section, {}).get("corpora", []):
            place = f"{section}.corpora"
            if name not in study["corpora"]:
                yield f"{place}: there is no corpus '{name}'. {suggestion(name, study['corpora'])}"
            elif section != "probing" and len(study["corpora"][name]["languages"]) < 2:
                yield f"{place}: '{name}' has one language, but this study needs parallel text."


def _smt_faults(study: Config) -> Iterator[str]:
    if "smt" not in study:
        return
    used = {
        code for name in study["smt"]["corpora"] for code in study["corpora"][name]["languages"]
    }
    place, model = "smt.language_model", study["smt"]["language_model"]
    for code in sorted({*model["text"], *model["arpa"]} - used):
        yield f"{place}: this study has no corpus with '{code}'. {suggestion(code, used)}"
    for code in sorted(model["text"].keys() & model["arpa"]):
        yield f"{place}: '{code}' has both 'text' and 'arpa'. An ARPA file is used as it is."
    for code, sources in model["text"].items():
        for number, source in enumerate(sources, 1):
            yield from _source_faults(f"{place}.text.{code}[{number}]", source, 1)
    yield from _missing(f"{place}.arpa", *model["arpa"].values())


def _probing_faults(study: Config) -> Iterator[str]:
    if "probing" not in study:
        return
    probing = study["probing"]
    language, conditions = probing["language"], probing["conditions"]
    languages = {name: study["corpora"][name]["languages"] for name in probing["corpora"]}
    for name, codes in languages.items():
        if language not in codes:
            yield (
                f"probing.language: the corpus '{name}' has no '{language}'. Name a language that "
                "all of 'probing.corpora' have, or leave that corpus out."
            )
    for name in probing["corpora"][1:]:
        if len(languages[name]) < 2:
            yield f"probing.corpora: only the first may be monolingual. Move or remove '{name}'."
    if "nmt" in conditions and all(len(codes) < 2 for codes in languages.values()):
        yield "probing.conditions: 'nmt' needs a corpus with two languages."
    if ("pretrained" in conditions) != bool(probing["pretrained"]):
        yield "probing: the condition 'pretrained' and checkpoints under 'pretrained' go together."
    if probing["pretrained"] and probing["unit"] != "word":
        yield "probing.unit: checkpoints have their own subwords, so they need 'unit: word'."
    folders = [*map(folder_name, probing["pretrained"]), *probing["encoders"], ""]
    if len(set(folders)) < len(folders):
        yield "probing.pretrained: a checkpoint's name is too like another's, or an encoder's."
    paths = (name for name in probing["pretrained"] if name.startswith(("/", ".")))
    yield from _missing("probing.pretrained", *paths)
    yield from _missing("probing.codes", probing["codes"])
    for name, files in probing["extra_tests"].items():
        yield from _missing(f"probing.extra_tests.{name}", *files.values())
