"""Answer in words which position scheme learns word order best."""

from collections.abc import Iterator

from wordorder.report.contents import position_schemes
from wordorder.report.prose.terms import listing, millions
from wordorder.report.results import Results, Rows
from wordorder.report.schemes import Entry, entries


def _differ(results: Results, *pair: Entry) -> bool:
    names = {entry.name for entry in pair}
    tests = results.on("wrd-tests").where(condition="wrd")
    between = Rows(row for row in tests if {row["system"], row["baseline"]} == names)
    return bool(between and between.sign("both"))


def _against(results: Results, best: Entry, other: Entry, words: str) -> str:
    doubt = "" if _differ(results, best, other) else " (not a significant difference)"
    return f"{other.both.value:.1f}% for {words}{doubt}"


def answer(results: Results) -> str:
    """Name the best scheme of those that see both ways, or else of the causal ones."""
    everyone = {entry.name: entry for entry in entries(results)}
    schemes = [entry for name, entry in everyone.items() if name in position_schemes(results.study)]
    peers = [entry for entry in schemes if not entry.causal]
    if len(peers) < 2:
        peers = [entry for entry in schemes if entry.causal]
    best, second, *_ = peers
    scores = results.on("wrd-scores").where(condition="wrd", system=best.name)
    if not results.above_chance(scores):
        return "No position scheme can be told from guessing, so they cannot be ranked."
    rivals = {second.name: second.name}
    if not best.causal and "san" in everyone and best.name != "san":
        rivals["san"] = "the Transformer's sinusoids (san)"
    if not best.causal and (rnn := everyone.get("rnn")):
        sizes = f"{millions(rnn.parameters)} parameters to its {millions(best.parameters)}"
        rivals["rnn"] = f"recurrence (rnn), which has {sizes}"
    others = (_against(results, best, everyone[name], words) for name, words in rivals.items())
    return (
        f"Of the {'causal ' if best.causal else ''}position schemes, {best.name} learns word order "
        f"best: after {millions(best.tokens)} training tokens it finds {best.both.value:.1f}% of "
        f"the moves, against {listing(others)}."
    )


def caveat(results: Results) -> str:
    if rising := [f"{e.name} (+{e.rise:.1f})" for e in entries(results) if e.rising]:
        return (
            f"The dev curve has not flattened for {listing(rising)}. In brackets are the points "
            "gained in the last quarter of training, so more steps may change the ranking."
        )
    return "Every dev curve has flattened: none gained a point in the last quarter of training."


def findings(results: Results) -> Iterator[str]:
    if position_schemes(results.study):
        yield f"{answer(results)} {caveat(results)}"
