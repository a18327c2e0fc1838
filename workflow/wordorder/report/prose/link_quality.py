"""What the report says of word links: how good they are, and what the IL gives away."""

from collections.abc import Iterator

from wordorder.config.sections import HUMAN
from wordorder.report.prose.descriptions import language
from wordorder.report.prose.terms import heading, number
from wordorder.report.results import Results
from wordorder.report.table import Cell, Table, cell

TASK = (
    "An aligner links each word to its translation, and all that is learnt about reordering rests "
    "on those links. Here they are compared with links that people drew. The alignment error rate "
    "(AER) is 0 if the two agree, and 100 if they share no link. Each set of links is also used to "
    "put a sentence's words in the other language's order. RIBES is 1 if that moves no word, and "
    "lower the more it moves."
)
_VERDICTS = {
    1: "So the aligner hides some of the real reordering, which makes restoring the order look "
    "easier than it is.",
    0: "The difference is not significant.",
    -1: "So the aligner's links move words more than the real reordering does.",
}


def findings(results: Results) -> Iterator[str]:
    scores, tests = results["alignment-scores"], results["alignment-tests"]
    for rate in scores.where(metric="aer"):
        system, rows = rate["system"], scores.where(corpus=rate["corpus"])
        yield (
            f"On the {int(rate['n']):,} sentence pairs of {rate['testset']}, the aligner {system} "
            f"has an AER of {rows.mean('aer'):.1f}. People also drew {rows.mean('precision'):.0f}% "
            f"of its links, and it finds {rows.mean('recall'):.0f}% of those they were sure of."
        )
        for (source, target), test in (
            tests.where(corpus=rate["corpus"]).by("source", "target").items()
        ):
            ours, theirs = (
                number(rows.where(target=target, system=name).mean("ribes"), "ribes")
                for name in (system, HUMAN)
            )
            yield (
                f"{language(target)} in {language(source)} order has a RIBES of {ours} under the "
                f"aligner's links, and {theirs} under the human ones. "
                f"{_VERDICTS[test.sign('ribes')]}"
            )


def table(results: Results) -> Table:
    content = Table()
    for testset, group in results["alignment-scores"].each("testset").items():
        for system, rows in group.each("system").items():
            row = {"links": Cell(system)}
            for metric in "aer", "precision", "recall":
                if rows.where(metric=metric):
                    row[heading(metric)] = cell(rows.score(metric), metric)
            # Corpora differ in their languages, but share the table's columns.
            sides = rows.where(metric="ribes").each("target").values()
            for role, side in zip(["target", "source"], sides, strict=True):
                row[f"RIBES of the {role}'s IL"] = cell(side.score("ribes"), "ribes")
            pair = f"{group.first['source']}→{group.first['target']}"
            content.add(f"{pair}, on {testset} ({group.size:,} sentences)", row)
    content.notes += [
        "Lower is better in AER. Precision is the percentage of the aligner's links that people "
        "drew too, as sure or as possible, and recall that of their sure links which it found.",
        "A side's IL is its words in the other side's order, and its RIBES is against the true "
        "sentence: lower means more reordering. It takes only the sure ones of the human links, "
        "and shuffles nothing.",
    ]
    return content


def leak_note(results: Results) -> str:
    """Say which words of a reorderer's input are in their true order for free."""
    policy = results.study.il
    if policy.key == "random":
        return "All the words of the input are shuffled, so none keeps its true order for free."
    shares = "; ".join(
        f"{int(row['tied']) / int(row['words']):.0%} and "
        f"{int(row['unlinked']) / int(row['words']):.0%} of {row['language']} in {row['corpus']}"
        for row in results["il"].where(split="test")
    )
    free = "keep their true order in the input, which flatters every score"
    tied, unlinked = policy.ties == "keep", policy.attach != "random"
    if tied and unlinked:
        fates = f"Words that tie for a place, or have no link to the other language, {free}"
    else:
        fates = (
            f"Words that tie for a place {free if tied else 'are shuffled'}. Words with no link "
            f"to the other language {free if unlinked else 'are put at random places'}"
        )
    return f"{fates}. {'They' if tied and unlinked else 'The two kinds'} are {shares}."
