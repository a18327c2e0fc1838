import dataclasses

import pytest

from wordorder.components import ENCODERS
from wordorder.report.contents import TEMPLATES
from wordorder.report.tables import translation, wrd


@pytest.fixture
def made(whole, results):
    """The best encoder, rnn, is said to be causal."""
    marks = {"rnn": 1, "san": 0, "conv": 0}
    layers = results(wrd_layerwise=[{"system": name, "causal": n} for name, n in marks.items()])
    plain = whole(outputs=[], reordering=None, smt=None)
    return dataclasses.replace(plain, tables=plain.tables | layers.tables)


def test_the_tables_rank_causal_encoders_apart_and_say_why(made):
    table, rest = wrd(made), "trained to find the move, on en-de/test (90 moves)"
    causal, others = (table.groups[f"{kind} {rest}"] for kind in ("Causal encoders", "Encoders"))
    assert [row["encoder"].text for row in causal] == ["rnn"]
    assert [row["encoder"].text for row in others if row["found"].best] == ["san"]
    assert {row["system"].text for row in translation(made).rows if row["found"].best} == {"san"}
    for footnote in (table.footnote, translation(made).footnote):
        assert "rnn is causal" in footnote
        assert "next word" in footnote


def test_the_findings_rank_causal_encoders_apart(made, summary):
    task, *findings = summary(made)["What encoders know of word order"]
    assert "rnn is causal" in task
    assert findings[:2] == [
        "Causal encoders trained to find the move, on en-de/test: rnn finds 30.0% of the moves.",
        "Encoders trained to find the move, on en-de/test: san finds 20.0% of the moves and "
        "conv 10.0%.",
    ]


def test_every_built_in_encoder_is_put_into_words():
    systems = (TEMPLATES / "systems.txt").read_text()
    assert all(f'"{name}": ' in systems for name in ENCODERS.built_in)
