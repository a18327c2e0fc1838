"""Where a study departs from the way in which its paper's figures were obtained."""

from collections.abc import Iterator, Mapping
from pathlib import PurePath

from wordorder.config.aligner_check import PRETRAINED
from wordorder.config.sections import Study
from wordorder.text.codes import base

_DATA = {
    "reordering": "Samanantar English–Kannada (4,014,931 pairs) and a hold-out of 3,000",
    "smt": "Samanantar English–Kannada (4,014,931 pairs), IndicCorp and WAT2021's test set",
    "probing": "WMT14 en-de (4.5M pairs) and ASPEC en-ja (2.0M)",
}


def _aligner(study: Study, corpora: list[str]) -> str:
    if all(study.corpora[name].links for name in corpora):
        return "the user's links"
    model, stem = PurePath(study.alignment.model).stem, study.alignment.stem
    aligner = f"{model}, on stems of {stem} characters" if stem else model
    if model == PRETRAINED:
        aligner = f"the pretrained encoder {study.alignment.checkpoint}"
    elif model == "fast_align":
        aligner += ", which favours the diagonal"
    agreed = ", with the links on which eflomal's two directions agree"
    return aligner + (agreed if study.alignment.add_agreed else "")


def departures(
    study: Study, section: str, lines: Mapping[str, str], tokenizers: Mapping[str, str]
) -> Iterator[str]:
    """Say how a study differs from its paper. `lines` has each corpus's training size."""
    corpora = study.studies[section].corpora
    ours = ", ".join(f"{name} ({int(lines[name]):,} training lines)" for name in corpora)
    yield f"Data: the paper has {_DATA[section]}. Here: {ours}."
    if study.text.deduplicate or study.text.remove_overlap:
        yield "Cleaning: duplicates or overlap with dev and test are removed; the paper keeps both."
    if study.size != "base":
        yield f"Models: of size {study.size}, while the paper's are of size base."
    used = {code: tokenizers[code] for name in corpora for code in study.corpora[name].languages}
    if section == "probing" and study.probing:
        if study.probing.unit == "word":
            yield "Unit: whole words are moved, while the paper's released data moves BPE pieces."
        if study.probing.layer == "best":
            yield "Layer: a frozen encoder's is chosen on dev, while the paper takes the last."
        if any(base(code) == "ja" and name != "kytea" for code, name in used.items()):
            yield "Segmenter: the paper cuts Japanese with KyTea, so BLEU here counts other words."
    else:
        yield f"Aligner: the paper has Moses' IBM models. Here: {_aligner(study, corpora)}."
        if study.il != study.il.without_chance():
            settings = ", ".join(f"{name} {value}" for name, value in vars(study.il).items())
            yield f"IL: some of its order is random ({settings}), and none of the paper's is."
    if section == "smt":
        yield "Decoder: wordorder's own, with Moses' model and features."
    yield f"Tokenisers: {', '.join(f'{name} for {code}' for code, name in used.items())}."
