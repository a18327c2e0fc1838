"""The report's words for the metrics, systems and conditions that the tables name in short."""

from collections.abc import Iterable, Sequence

REORDERING_PAPER = "Anirudh and Murthy"
PROBING_PAPER = "Yang et al."

_EDITS = ("insertions", "deletions", "substitutions", "shifts")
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
    "both_lenient": "Both, lenient",
}
_REORDERERS = {
    "transformer": "a Transformer that writes the sentence afresh",
    "transformer-constrained": "a Transformer that may use only the given words",
    "pointer": "a network that picks the given words one by one",
    "pairwise": "a network that says of each two words which comes first, and sorts them by that",
}
_FIRST_STEPS = {
    "monotone": "translation in the source's order",
    "transfer": "a system that was trained to translate the words and keep the source's order",
}
_SYSTEMS = {
    "reordering": {"il": "the words left as they were given", **_REORDERERS},
    "smt": {
        "lexicalized": "the standard system, which reorders phrases as it translates",
        "lexicalized-wide": "the standard system, allowed to move phrases farther",
        "guided": "the standard system, allowed to move phrases farther and guided by a network",
        "monotone": "translation with no reordering",
        "preorder+monotone": "a network reorders the source, which is then translated in order",
        "preorder+lexicalized": "a network reorders the source for the standard system",
        "preorder+lexicalized-wide": "a network reorders the source for the wide system",
        "unchanged": "the source left as it is",
        "preorder": _REORDERERS["pointer"],
        "pairwise": _REORDERERS["pairwise"],
    },
    "probing": {
        "chance": "a random guess among the possible moves",
        "rnn": "a recurrent network",
        "san": "self-attention, as in the Transformer",
        "disan": "self-attention whose heads each look one way",
        "san-nopos": "self-attention with no position signal",
        "disan-nopos": "one-way self-attention with no position signal",
        "san-learned": "self-attention with a learnt vector for each position",
        "san-rope": "self-attention with rotary positions, which tell how far apart two words are",
        "san-alibi": "self-attention that heeds a word less the farther it is, on either side",
        "san-relative": "self-attention with a learnt weighting of each distance and side",
        "san-causal": "self-attention that looks only leftwards, as in a language model",
        "san-causal-nopos": "leftward self-attention with no position signal",
    },
}


def listing(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def heading(metric: str) -> str:
    return _HEADINGS.get(metric, metric)


def number(value: float, metric: str, signed: bool = False) -> str:
    """Round to what is worth reading. What rounds to zero has no sign."""
    decimals = 0 if metric in _EDITS else 3 if metric == "ribes" else 1
    sign = "+" if signed and round(value, decimals) else ""
    return f"{value:{sign}z.{decimals}f}"


def millions(count: int) -> str:
    return f"{count / 1e6:,.{2 if count < 10**7 else 0}f}M"


def meaning(study: str, system: str) -> str | None:
    """Say what a system is, unless it is the user's own."""
    first, _, reorderer = system.partition("+")
    if study == "smt" and first in _FIRST_STEPS and reorderer:
        return f"{_FIRST_STEPS[first]}, then reordering by {_REORDERERS.get(reorderer, reorderer)}"
    return _SYSTEMS[study].get(system)


def causal_note(systems: Sequence[str]) -> str:
    return (
        f"{listing(systems)} {'is' if len(systems) == 1 else 'are'} causal: what such an encoder "
        "makes of a word cannot depend on the words after it. So its detector also gets what it "
        "made of the next word, and it is ranked apart."
    )


def encoders(corpus: str, condition: str, causal: bool) -> str:
    return f"{'Causal encoders' if causal else 'Encoders'} {setting(corpus, condition)}"


def setting(corpus: str, condition: str) -> str:
    """Say where a probed encoder's weights come from."""
    return {
        "wrd": "trained to find the move",
        "nmt": f"trained to translate {corpus}",
        "untrained": "with random weights",
        "pretrained": "pretrained elsewhere",
    }[condition]
