"""Which tables and figures a study has."""

from pathlib import Path

from wordorder.config.sections import Study
from wordorder.config.systems import reordering_networks, smt_systems, source_models

TEMPLATES = Path(__file__).with_name("templates")
# A causal encoder's detector gets other input, so those are compared only with each other.
_SCHEMES = (
    ("san", "san-learned", "san-rope", "san-alibi", "san-relative"),
    ("san-causal", "san-causal-nopos"),
)


def _conditions(study: Study) -> set[str]:
    return set(study.probing.conditions if study.probing else [])


def position_schemes(study: Study) -> list[str]:
    """Name the schemes that are trained to find the move, if any two can be compared."""
    named = study.probing.encoders if study.probing and "wrd" in _conditions(study) else []
    groups = [[name for name in group if name in named] for group in _SCHEMES]
    return [name for group in groups for name in group] if max(map(len, groups)) > 1 else []


def table_titles(study: Study) -> dict[str, str]:
    has_trees = any(corpus.trees for corpus in study.corpora.values())
    titles = {
        "alignment": (study.gold, "The aligner's links against human ones"),
        "reordering": (study.reordering, "Restoring the order of words"),
        "smt": (study.smt, "Translation scores"),
        "smt-edits": (study.smt, "The edits that would correct each translation"),
        "order": (source_models(study), "Putting the source into the target's order"),
        "wrd": (study.probing, "Finding the moved word"),
        "wrd-layers": (_conditions(study) - {"wrd"}, "Moves found at each layer"),
        "translation": ("nmt" in _conditions(study), "Neural translation, and its encoders"),
        "analysis": (study.analysis, "How each translation orders its words"),
        "constructions": (study.analysis and has_trees, "Which constructions change their order"),
    }
    return {name: title for name, (wanted, title) in titles.items() if wanted}


def figure_titles(study: Study) -> dict[str, str]:
    conditions = _conditions(study)
    neural = any(system.is_neural for system in smt_systems(study))
    networks = reordering_networks(study) or source_models(study) or conditions or neural
    titles = {
        "reordering-lengths": (study.reordering, "Reordering by sentence length"),
        "smt-lengths": (study.smt, "Translation by sentence length"),
        "wrd-positions": (position_schemes(study), "Which position scheme learns word order best?"),
        "wrd-curves": ("wrd" in conditions, "Learning curves"),
        "wrd-distances": (conditions, "Accuracy by the length of the move"),
        "wrd-layers": (conditions - {"wrd"}, "Accuracy by layer"),
        "moved-word": ("nmt" in conditions, "Translation with one source word moved"),
        "training": (networks, "Dev loss in training"),
    }
    return {name: title for name, (wanted, title) in titles.items() if wanted}
