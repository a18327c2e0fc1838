"""The papers' own figures, and where a study departs from the way they were obtained."""

from collections.abc import Iterator, Mapping

from wordorder.config.sections import Study
from wordorder.text.languages import base

Scores = dict[str, float]


def _scores(metrics: str, *values: float | None) -> Scores:
    pairs = zip(metrics.split(), values, strict=True)
    return {metric: value for metric, value in pairs if value is not None}


_TEXT = "bleu ribes ter"
_EDITS = f"{_TEXT} insertions deletions substitutions shifts"
_WRD = "insert original both"

# Each is keyed by the source language, the target language and the system.
REORDERING = {
    ("en", "kn", "il"): _scores(_TEXT, 47.7, 0.693, 38.2),
    ("en", "kn", "transformer"): _scores(_TEXT, 77.4, 0.929, 11.7),
    ("kn", "en", "il"): _scores(_TEXT, 51.5, 0.739, 36.0),
    ("kn", "en", "transformer"): _scores(_TEXT, 85.1, 0.961, 9.5),
}
SMT = {
    ("kn", "en", "lexicalized"): _scores(_EDITS, 19.9, 0.541, 75.4, 3423, 5463, 15637, 4494),
    ("kn", "en", "monotone+transformer"): _scores(_EDITS, 16, 0.537, 77.2, 2525, 7253, 15798, 4160),
    ("en", "kn", "lexicalized"): _scores(_EDITS, 9.2, 0.423, 89.1, 2586, 3043, 15851, 2984),
    ("en", "kn", "monotone+transformer"): _scores(
        _EDITS, 9.2, 0.465, 86.7, 2444, 3233, 15749, 2388
    ),
}
TRANSLATION = {
    ("en", "de", "rnn"): _scores("bleu both", 26.8, 33.9),
    ("en", "de", "san"): _scores("bleu both", 27.3, 41.6),
    ("en", "de", "san-nopos"): _scores("bleu both", 11.5, 0.3),
    ("en", "de", "disan"): _scores("bleu both", 27.6, 39.7),
    ("en", "de", "disan-nopos"): _scores("bleu both", 27.0, 40.1),
    ("en", "ja", "rnn"): _scores("bleu both", 42.9, 29.0),
    ("en", "ja", "san"): _scores("bleu both", 43.6, 32.8),
    ("en", "ja", "disan"): _scores("bleu both", 43.7, 31.2),
    ("en", "ja", "disan-nopos"): _scores("bleu both", 43.1, 31.0),
}
# Keyed by the encoder, in the condition `wrd`.
WRD = {
    "rnn": _scores(_WRD, 78.4, 73.4, 68.2),
    "san": _scores(_WRD, 73.2, 66.0, 60.1),
    "san-nopos": _scores(_WRD, None, None, 0.3),
    "disan": _scores(_WRD, 79.6, 70.1, 68.0),
    "disan-nopos": _scores(_WRD, None, None, 62.8),
}

_DATA = {
    "reordering": "Samanantar English–Kannada (4,014,931 pairs) and a hold-out of 3,000",
    "smt": "Samanantar English–Kannada (4,014,931 pairs), IndicCorp and WAT2021's test set",
    "probing": "WMT14 en-de (4.5M pairs) and ASPEC en-ja (2.0M)",
}


def departures(
    study: Study, section: str, pairs: Mapping[str, str], used: Mapping[str, str]
) -> Iterator[str]:
    """Say how a study differs from its paper. `pairs` has each corpus's training size."""
    corpora = study.studies[section].corpora
    ours = ", ".join(f"{name} ({int(pairs[name]):,} training lines)" for name in corpora)
    yield f"Data: the paper has {_DATA[section]}. Here: {ours}."
    if study.text.deduplicate or study.text.remove_overlap:
        yield "Cleaning: duplicates or overlap with dev and test are removed; the paper keeps both."
    if study.size != "base":
        yield f"Models: of size {study.size}, while the paper's are of size base."
    codes = dict.fromkeys(code for name in corpora for code in study.corpora[name].languages)
    tokenizers = {code: used[code] for code in codes}
    if section != "probing":
        supplied = all(study.corpora[name].links for name in corpora)
        model, stem = study.alignment.model, study.alignment.stem
        aligner = f"{model}, on stems of {stem} characters" if stem else model
        aligner += ", which favours the diagonal" if model == "fast_align" else ""
        aligner = "the user's links" if supplied else aligner
        yield f"Aligner: the paper has Moses' IBM models. Here: {aligner}."
    elif study.probing.unit == "word":
        yield "Unit: whole words are moved, while the paper's released data moves BPE pieces."
    if section == "probing" and study.probing.layer == "best":
        yield "Layer: a frozen encoder's is chosen on dev, while the paper takes the last."
    if section == "smt":
        yield "Decoder: wordorder's own, with Moses' model and features."
    if any(base(code) == "ja" and name != "kytea" for code, name in tokenizers.items()):
        yield "Segmenter: Japanese is not cut by KyTea, as it is in P, so BLEU counts other words."
    yield (
        "Tokenisers: " + ", ".join(f"{name} for {code}" for code, name in tokenizers.items()) + "."
    )
