"""Which tables and figures a study has. The Snakefile imports this: standard library only."""

from wordorder.config.resolve import Config


def _conditions(study: Config) -> list[str]:
    return study["probing"]["conditions"] if "probing" in study else []


def table_titles(study: Config) -> dict[str, str]:
    titles = {
        "reordering": ("reordering" in study, "Reordering (R, table 1)"),
        "smt": ("smt" in study, "Phrase-based translation (R, tables 2 and 3)"),
        "smt-edits": ("smt" in study, "TER's edits (R, tables 2 and 3)"),
        "wrd": ("probing" in study, "Word reordering detection (P, table 1)"),
        "translation": ("nmt" in _conditions(study), "Translation and detection (P, table 2)"),
    }
    return {name: title for name, (wanted, title) in titles.items() if wanted}


def figure_titles(study: Config) -> dict[str, str]:
    conditions = set(_conditions(study))
    preorders = any("+" in system for system in study.get("smt", {}).get("systems", []))
    titles = {
        "reordering-lengths": ("reordering" in study, "Reordering by sentence length"),
        "smt-lengths": ("smt" in study, "Phrase-based translation by sentence length"),
        "wrd-curves": ("wrd" in conditions, "Learning curves (P, figure 3)"),
        "wrd-distances": (conditions, "Accuracy by distance (P, figure 4)"),
        "wrd-layers": (conditions - {"wrd"}, "Accuracy by layer (P, figure 5)"),
        "moved-word": ("nmt" in conditions, "BLEU with one source word moved (P, figure 6)"),
        "training": ("reordering" in study or preorders or conditions, "Dev loss in training"),
    }
    return {name: title for name, (wanted, title) in titles.items() if wanted}
