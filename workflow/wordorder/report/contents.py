"""Which tables and figures a study has. The Snakefile imports this: standard library only."""

from wordorder.config.sections import Study
from wordorder.config.systems import all_reorderers, source_models


def _conditions(study: Study) -> set[str]:
    return set(study.probing.conditions if study.probing else [])


def table_titles(study: Study) -> dict[str, str]:
    titles = {
        "alignment": (study.gold, "The aligner's links against human ones"),
        "reordering": (study.reordering, "Restoring the order of words"),
        "smt": (study.smt, "Translation scores"),
        "smt-edits": (study.smt, "The edits that would correct each translation"),
        "order": (source_models(study), "Putting the source into the target's order"),
        "wrd": (study.probing, "Finding the moved word"),
        "translation": ("nmt" in _conditions(study), "Neural translation, and its encoders"),
    }
    return {name: title for name, (wanted, title) in titles.items() if wanted}


def figure_titles(study: Study) -> dict[str, str]:
    conditions = _conditions(study)
    networks = all_reorderers(study) or source_models(study) or conditions
    titles = {
        "reordering-lengths": (study.reordering, "Reordering by sentence length"),
        "smt-lengths": (study.smt, "Phrase-based translation by sentence length"),
        "wrd-curves": ("wrd" in conditions, "Learning curves"),
        "wrd-distances": (conditions, "Accuracy by the length of the move"),
        "wrd-layers": (conditions - {"wrd"}, "Accuracy by layer"),
        "moved-word": ("nmt" in conditions, "Translation with one source word moved"),
        "training": (networks, "Dev loss in training"),
    }
    return {name: title for name, (wanted, title) in titles.items() if wanted}
