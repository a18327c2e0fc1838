"""The papers' own figures, and where they belong beside a study's."""

from wordorder.config.sections import Study
from wordorder.util.language_codes import base

Scores = dict[str, float]
Published = dict[tuple[str, str, str], Scores]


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


def wanted(study: Study, corpus: str) -> bool:
    """Tell whether a paper's figures for a corpus's languages may stand beside that corpus's."""
    if study.report.papers is None:
        return not study.corpora[corpus].generated
    return study.report.papers


def for_text(paper: Published, source: str, target: str, system: str) -> Scores:
    return paper.get((base(source), base(target), system), {})


def for_detector(study: Study, corpus: str, language: str, encoder: str) -> Scores:
    """The paper's detectors read the English side of an English–German corpus."""
    languages = base(language), set(map(base, study.corpora[corpus].languages))
    fits = study.report.papers or languages == ("en", {"en", "de"})
    return WRD.get(encoder, {}) if fits and wanted(study, corpus) else {}
