"""Checks that go beyond each value's type. Every message names the config's key."""

import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from wordorder.components import ENCODERS
from wordorder.config import systems
from wordorder.config.models import SIZE_KEYS
from wordorder.config.sections import HUMAN, Alignment, Corpus, Output, Probing, Smt, Source, Study
from wordorder.config.types import Config
from wordorder.errors import UserError, suggestion
from wordorder.util.language_codes import base

SOURCE_KINDS = ("files", "file", "url", "mtdata", "generate")

_FIXED_MODELS = ("transformer", "pointer", "pairwise", "neural", "wrd", "translation", "probe")
_BASELINES = ("il", systems.CHANCE)
_TAKEN_SET_NAME = re.compile(
    r"train|dev|test|raw|stats|choice|source|target|imported|(external|extra|moved|monolingual)(-.*)?"
)
_UNUSED_KEYS = {
    "transformer": ["word_dropout"],
    "pointer": ["label_smoothing"],
    "pairwise": ["label_smoothing", "beam"],
    "neural": ["word_dropout"],
    "wrd": ["encoder", "word_dropout", "label_smoothing", "beam", "length_penalty"],
    "translation": ["encoder", "word_dropout"],
    "probe": [
        *("encoder", "attention_dropout", "word_dropout", "label_smoothing"),
        *("beam", "length_penalty"),
    ],
}


def misplaced_settings(models: Mapping[str, Config]) -> Iterator[str]:
    for key in sorted(models.get("probe", {}).keys() & SIZE_KEYS):
        yield f"models.probe.{key}: a frozen encoder's shape is that of 'models.translation'."
    for name, model in models.items():
        if "pretrained" in model and name not in ("pointer", "pairwise"):
            yield f"models.{name}.pretrained: only 'pointer' and 'pairwise' take one. Remove it."
        if "length_penalty" in model and name not in ("neural", "translation", "wrd", "probe"):
            yield f"models.{name}.length_penalty: only translators have one. Remove it."


def aligner_errors(settings: Alignment) -> Iterator[str]:
    own_encoder = settings.checkpoint != Alignment.checkpoint or settings.layer
    if settings.binary and settings.model != "fast_align":
        yield "'binary' names a fast_align program, so it goes with no other 'model'."
    if settings.folder and own_encoder:
        yield f"{settings.folder} has its own 'checkpoint' and 'layer'. Drop them."
    if settings.pretrained:
        if (path := settings.checkpoint).startswith(("/", ".")) and not Path(path).is_dir():
            yield f"the checkpoint {path} is no folder. Relative paths start at {Path.cwd()}."
    elif settings.component.is_built_in and (own_encoder or settings.threshold):
        yield "'checkpoint', 'layer' and 'threshold' go with the model 'pretrained'. Choose it."


def aligner_warnings(settings: Alignment) -> Iterator[str]:
    if settings.pretrained and settings.stem:
        yield "The aligner 'pretrained' reads whole words, so 'stem' has no effect."


def warnings(study: Study, models: Mapping[str, Config]) -> Iterator[str]:
    """Yield what deserves a warning. `models` is that section as the user gave it."""
    for name, model in models.items():
        for key in filter(model.get, _UNUSED_KEYS.get(name, [])):
            yield f"models.{name}.{key} has no effect on this kind of model. Remove it."
    yield from aligner_warnings(study.alignment)
    if not (smt := study.smt):
        return
    if smt.il.key == "random" and any("+" in name for name in smt.systems):
        yield "With 'il.key: random', the networks of the smt systems learn from shuffled words."
    decoders = {system.decoder for system in systems.smt_systems(study)}
    wide, default = smt.wide_limit, smt.search.distortion_limit
    if decoders & {"lexicalized-wide", "guided"} and wide <= default:
        yield f"'smt.wide_limit' ({wide}) is no wider than 'distortion_limit' ({default})."
    if lmplz := smt.language_model.lmplz:
        program = "lmplz" if lmplz == "auto" else lmplz
        if not (shutil.which(program) or shutil.which(program.partition(" ")[0])):
            yield f"'{program}' is not on the PATH here. A large language model will need it."


def component_errors(study: Study) -> Iterator[str]:
    searches: dict[str, Callable[[], object]] = {
        "alignment.model": lambda: study.alignment.component,
        "reordering.systems": partial(systems.reordering_systems, study),
        "smt.systems": partial(systems.smt_systems, study),
        "probing.encoders": partial(systems.probed_encoders, study),
    }
    if analysis := study.analysis:
        searches["analysis.alignment"] = lambda: analysis.alignment.component
    for name, model in study.models.items():
        searches[f"models.{name}.encoder"] = partial(ENCODERS.find, model.encoder)
    for place, search in searches.items():
        try:
            search()
        except UserError as error:
            yield f"{place}: {error}"


def errors(study: Study) -> list[str]:
    """Check in three rounds. A round runs only if the earlier ones found no error."""
    found = [e for n, c in study.corpora.items() for e in _corpus_errors(f"corpora.{n}", c, study)]
    found = [*found, *_text_errors(study), *_model_errors(study)] or [*_study_errors(study)]
    if not found:
        found += _smt_errors(study.smt, study) if study.smt else ()
        found += _probing_errors(study.probing, study) if study.probing else ()
    return found or [*_name_errors(study), *_output_errors(study)]


def _missing(place: str, *paths: str | None) -> Iterator[str]:
    for path in filter(None, paths):
        if not Path(path).exists():
            yield f"{place}: {path} does not exist. Relative paths start at {Path.cwd()}."


def _source_errors(part: str, sources: Iterable[Source], sides: int) -> Iterator[str]:
    for number, source in enumerate(sources, 1):
        place = f"{part}[{number}]"
        if sum(kind in source for kind in SOURCE_KINDS) != 1:
            yield f"{place}: a source needs exactly one of: {', '.join(SOURCE_KINDS)}."
        for key in "files", "columns":
            if key in source and len(source[key]) != sides:
                yield f"{place}: '{key}' needs one for each language ({sides}), in their order."
        if "members" in source and (len(source["members"]) > sides or source.get("files", [])[1:]):
            yield f"{place}: 'members' takes one archive's table, or its file for each language."
        if source.get("header") is False and str in map(type, source.get("columns", [])):
            yield f"{place}: 'columns' must be numbers, since it has 'header: false'."
        if source.get("files", [])[1:] and source.keys() & {"sha256", "md5"}:
            yield f"{place}: a checksum is for one 'file' or 'url', not for two 'files'."
        yield from _missing(place, *source.get("files", []), source.get("file"))


def _corpus_errors(place: str, corpus: Corpus, study: Study) -> Iterator[str]:
    languages = corpus.languages
    if not languages:
        yield f"{place}: the name is not two codes and a hyphen, so add 'languages: [en, de]'."
        return
    if not corpus.test_sets or (not corpus.train and (corpus.gold or not study.analysis)):
        yield f"{place}: add 'train'. Only 'analysis' needs none, if there is 'test' or 'tests'."
    if len({code.lower() for code in languages}) < len(languages):
        yield (
            f"{place}: both sides are '{languages[0]}', but each needs a code of its own. Add, "
            f"say, 'languages: [{languages[0]}-src, {languages[0]}-tgt]'."
        )
    for split in corpus.external_splits:
        if corpus.links or not getattr(corpus, split):
            hint = "remove 'links', which cover only 'train'" if corpus.links else f"add '{split}'"
            yield f"{place}.holdout.{split}: with 0, an external set serves. Raise it, or {hint}."
    parts = {"train": corpus.train, "dev": corpus.dev or [], "test": corpus.test or []}
    for part, sources in (parts | {f"tests.{n}": s for n, s in corpus.tests.items()}).items():
        yield from _source_errors(f"{place}.{part}", sources, len(languages))
    for name in filter(_TAKEN_SET_NAME.fullmatch, corpus.tests):
        yield f"{place}.tests.{name}: the workflow has files of that name. Choose another."
    trees = {name: {code: [f] for code, f in own.items()} for name, own in corpus.trees.items()}
    for key, files in ("references", corpus.references), ("trees", trees):
        yield from _test_file_errors(f"{place}.{key}", corpus, files)
    yield from _gold_errors(f"{place}.gold", corpus)
    yield from _missing(f"{place}.links", corpus.links)
    if corpus.links and [study.language(code).tokenizer for code in languages] != ["none", "none"]:
        yield (
            f"{place}.links: links count the tokens of your own text, so set 'tokenizer: none' "
            "for both languages under 'text.languages'."
        )


def _gold_errors(place: str, corpus: Corpus) -> Iterator[str]:
    if not corpus.gold:
        return
    yield from _missing(place, *corpus.gold.files, corpus.gold.links)
    if len(corpus.languages) < 2:
        yield f"{place}: links join two languages, but this corpus has one."
    if len(corpus.gold.files) != 2:
        yield f"{place}: 'files' needs two files, one for each language."
    if corpus.links:
        yield (
            f"{place}: this measures the study's aligner, but the corpus has its own 'links'. "
            "Remove one of the two; `wordorder aer` scores any links."
        )


def _test_file_errors(place: str, corpus: Corpus, given: Config) -> Iterator[str]:
    for name, references in given.items():
        if corpus.evaluation_set(name) not in corpus.evaluation_sets:
            hint = suggestion(name, ["dev", "test", *corpus.tests])
            yield f"{place}: there is no test set '{name}'. {hint}"
        for code, files in references.items():
            if code not in corpus.languages:
                hint = suggestion(code, corpus.languages)
                yield f"{place}.{name}: the corpus has no language '{code}'. {hint}"
            yield from _missing(f"{place}.{name}.{code}", *files)


def _text_errors(study: Study) -> Iterator[str]:
    yield from (f"alignment: {error}" for error in aligner_errors(study.alignment))
    if study.analysis and study.analysis.alignment != study.alignment:
        yield from (f"analysis.alignment: {f}" for f in aligner_errors(study.analysis.alignment))
    if study.gold and study.alignment.name == HUMAN:
        yield f"alignment.model: '{HUMAN}' stands for the gold links. Rename your file."
    used = {code for corpus in study.corpora.values() for code in corpus.languages}
    checkpoints = [model.pretrained for model in study.models.values()]
    for code, name in study.reordering.lm.items() if study.reordering else ():
        checkpoints.append(name)
        if code not in used | set(map(base, used)):
            yield f"reordering.lm.{code}: no corpus has this language. {suggestion(code, used)}"
    yield from _missing("A checkpoint", *(n for n in checkpoints if n and n.startswith(("/", "."))))
    for code, language in study.text.languages.items():
        place = f"text.languages.{code}"
        if code not in used | set(map(base, used)):
            yield f"{place}: no corpus has this language. {suggestion(code, used)}"
        yield from _missing(place, language.kytea_model)


def _model_errors(study: Study) -> Iterator[str]:
    known = {*_FIXED_MODELS, *(network.name for network in systems.reordering_networks(study))}
    components = [*systems.probed_encoders(study), *systems.reordering_networks(study)]
    for name, model in study.models.items():
        used = [*components, ENCODERS.find(model.encoder)]
        declared = [key for each in used for key in each.options]
        for key in sorted(model.options.keys() - declared):
            yield f"models.{name}.options: nothing declares '{key}'. {suggestion(key, declared)}"
        if name not in known:
            yield f"models: there is no key '{name}'. {suggestion(name, known)}"
        elif name != "probe" and (model.width % model.heads or model.heads % 2):
            yield (
                f"models.{name}: 'heads' ({model.heads}) must be even, "
                f"and divide 'width' ({model.width})."
            )


def _study_errors(study: Study) -> Iterator[str]:
    for section, settings in study.studies.items():
        if not settings.corpora:
            yield f"{section}: no corpus suits this study. Add one, or remove the study."
        for name in settings.corpora:
            place = f"{section}.corpora"
            if name not in study.corpora:
                yield f"{place}: there is no corpus '{name}'. {suggestion(name, study.corpora)}"
            elif section != "analysis" and not study.corpora[name].train:
                yield f"{place}: '{name}' has no 'train', which this study needs."
            elif len(study.corpora[name].languages) > 1 or section == "probing":
                continue
            elif section != "reordering":
                yield f"{place}: '{name}' has one language, but this study needs parallel text."
            elif study.il.key != "random":
                yield f"{place}: '{name}' has one language, so set 'il: {{key: random}}'."


def _smt_errors(smt: Smt, study: Study) -> Iterator[str]:
    used = {code for name in smt.corpora for code in study.corpora[name].languages}
    place, model = "smt.language_model", smt.language_model
    for code in sorted({*model.text, *model.arpa} - used):
        yield f"{place}: this study has no corpus with '{code}'. {suggestion(code, used)}"
    for code in sorted(model.text.keys() & model.arpa):
        yield f"{place}: '{code}' has both 'text' and 'arpa'. An ARPA file is used as it is."
    for code, sources in model.text.items():
        yield from _source_errors(f"{place}.text.{code}", sources, 1)
    yield from _missing(f"{place}.arpa", *model.arpa.values())


def _probing_errors(probing: Probing, study: Study) -> Iterator[str]:
    languages = {name: study.corpora[name].languages for name in probing.corpora}
    for name, codes in languages.items():
        if probing.language not in codes:
            yield (
                f"probing.language: the corpus '{name}' has no '{probing.language}'. Name a "
                "language that all of 'probing.corpora' have, or leave that corpus out."
            )
    for name in probing.corpora[1:]:
        if len(languages[name]) < 2:
            yield f"probing.corpora: only the first may be monolingual. Move or remove '{name}'."
    if "nmt" in probing.conditions and all(len(codes) < 2 for codes in languages.values()):
        yield "probing.conditions: 'nmt' needs a corpus with two languages."
    if ("pretrained" in probing.conditions) != bool(probing.pretrained):
        yield "probing: the condition 'pretrained' and checkpoints under 'pretrained' go together."
    if probing.pretrained and probing.unit != "word":
        yield "probing.unit: checkpoints have their own subwords, so they need 'unit: word'."
    taken = {"", *_system_names(study)["probing"]}
    if len(probing.checkpoints.keys() - taken) < len(probing.pretrained):
        yield "probing.pretrained: a checkpoint's name is too like another's, or an encoder's."
    paths = (name for name in probing.pretrained if name.startswith(("/", ".")))
    yield from _missing("probing.pretrained", *paths)
    yield from _missing("probing.codes", probing.codes)
    for name, files in probing.extra_tests.items():
        yield from _missing(f"probing.extra_tests.{name}", files.x, files.y)


def _system_names(study: Study) -> dict[str, list[str]]:
    ngram = [systems.NGRAM] if study.probing and systems.NGRAM in study.probing.controls else []
    return {
        "reordering": [system.name for system in systems.reordering_systems(study)],
        "smt": [system.name for system in systems.smt_systems(study)],
        "probing": [encoder.name for encoder in systems.probed_encoders(study)] + ngram,
        "analysis": ["reference"],
    }


def _name_errors(study: Study) -> Iterator[str]:
    """Names must be unique, since they identify systems in folders and tables."""
    groups = [[*names, *_BASELINES] for names in _system_names(study).values()]
    networks = [network.name for network in systems.reordering_networks(study)]
    groups.append([*networks, "wrd", "translation", "probe", "preorder", "lm"])
    for name in sorted({n for names in groups for n, count in Counter(names).items() if count > 1}):
        yield f"'{name}' would name two things. Rename your file, or list it once."


def _output_errors(study: Study) -> Iterator[str]:
    seen = set()
    for number, output in enumerate(study.outputs, 1):
        place = f"outputs[{number}]"
        yield from _missing(place, output.file)
        if error := _output_error(output, study):
            yield f"{place}: {error}"
            continue
        key = (output.study, output.name, output.language, *study.test_set_of(output))
        if key in seen:
            yield f"{place}: '{output.name}' has this test set and language already. Rename it."
        seen.add(key)


def _output_error(output: Output, study: Study) -> str | None:
    if output.study in ("smt", "probing") and output.study not in study.studies and study.analysis:
        output = replace(output, study="analysis")
    section = study.studies.get(output.study)
    if section is None:
        return f"the config has no '{output.study}' study. Add '{output.study}: {{}}' to it."
    if isinstance(section, Probing) and "nmt" not in section.conditions:
        return "the probing study scores translations only under the condition 'nmt'."
    known = [
        f"{name}/{part}"
        for name in section.corpora
        for part in study.scored_sets(output.study, name)
    ]
    if output.corpus not in section.corpora or "/".join(study.test_set_of(output)) not in known:
        hint = suggestion(output.testset, known)
        return f"the {output.study} study has no test set '{output.testset}'. {hint}"
    targets = set(study.corpora[output.corpus].languages)
    if isinstance(section, Probing):
        targets.remove(section.language)
    if output.language not in targets:
        hint = suggestion(output.language, targets)
        return f"this study writes no '{output.language}' for {output.corpus}. {hint}"
    if output.name in (*_system_names(study)[output.study], *_BASELINES):
        return f"'{output.name}' is one of this study's own systems. Choose another name."
    return None
