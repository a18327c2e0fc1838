import pytest

from wordorder.util.files import read_lines, read_table


@pytest.fixture(scope="session")
def scored_sets(moses):
    """Map each reference set to its hypotheses, references, and the original tools' rows."""
    sets = {}
    for totals in read_table(moses / "metrics/corpus-scores.tsv"):
        name = totals["set"]
        if name == "synthetic":
            paths = "metrics/synthetic.hyp", "metrics/synthetic.ref"
        else:
            direction, system = name.split(".", 1)
            paths = f"smt/{direction}/{system}.out", f"corpus/test.{direction.split('-')[1]}"
        hypotheses, references = (list(read_lines(moses / path)) for path in paths)
        sets[name] = hypotheses, references, read_table(moses / f"metrics/{name}.scores.tsv")
    return sets


@pytest.fixture(scope="session")
def scored_lines(scored_sets):
    """Every sentence of those sets, as its hypothesis's words, its reference's, and its row."""
    lines = [
        (hypothesis.split(), reference.split(), row)
        for columns in scored_sets.values()
        for hypothesis, reference, row in zip(*columns, strict=True)
    ]
    assert len(lines) == 2731
    return lines
