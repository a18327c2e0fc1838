"""The report's short names for metrics and conditions, and its ways of writing numbers."""

from collections.abc import Iterable

REORDERING_PAPER = "Anirudh and Murthy"
PROBING_PAPER = "Yang et al."

_EDITS = ("insertions", "deletions", "substitutions", "shifts")
_FINE = ("crossings", "nm", "usw", "anticipation", "lrscore", "compression")
_HEADINGS = {
    "bleu": "BLEU",
    "sacrebleu": "sacreBLEU",
    "ribes": "RIBES",
    "ter": "TER",
    "aer": "AER",
    "frs": "FRS",
    "chrf": "chrF",
    "exact": "exact %",
    "permutation": "permutation %",
    "insert": "Insert",
    "original": "Original",
    "both": "Both",
    "both_lenient": "found",
}
OUTSIDE, AT_CHANCE = "outside system", "at chance"
HIGHER, LOWER = "significantly higher", "significantly lower"
CHOSEN, TIE = "the chosen layer", "ties with the chosen layer"
MARKS = {OUTSIDE: "†", AT_CHANCE: "*", HIGHER: "↑", LOWER: "↓", CHOSEN: "•", TIE: "="}
"""The sign of each remark on a table's cell."""


def listing(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def heading(metric: str) -> str:
    return _HEADINGS.get(metric, metric)


def number(value: float, metric: str = "", signed: bool = False) -> str:
    """Round to what is worth reading. What rounds to zero has no sign."""
    decimals = (
        0 if metric in _EDITS else 3 if metric == "ribes" else 2 if metric.startswith(_FINE) else 1
    )
    sign = "+" if signed and round(value, decimals) else ""
    return f"{value:{sign}z.{decimals}f}"


def millions(count: int) -> str:
    return f"{count / 1e6:,.{2 if count < 10**7 else 0}f}M"


def is_published(column: str) -> bool:
    return column.startswith("paper ")


def encoders(corpus: str, condition: str, causal: bool) -> str:
    return f"{'Causal encoders' if causal else 'Encoders'} {setting(corpus, condition)}"


def setting(corpus: str, condition: str) -> str:
    """Say where a probed encoder's weights come from."""
    return {
        "wrd": "trained to find the move",
        "nmt": f"trained to translate {corpus}",
        "untrained": "with random weights",
        "pretrained": "pretrained elsewhere",
        "": "none",
    }[condition]
