import dataclasses

import pytest

FIGURES = ["wrd-curves", "wrd-distances", "wrd-layers", "moved-word"]
CHANCE = {"system": "chance", "value": 2.0}


def encoders(condition, **values):
    return [{"system": name, "condition": condition, "value": v} for name, v in values.items()]


def layers(**values):
    return {"wrd_layerwise": [row | {"layer": 1} for row in encoders("nmt", **values)]}


def curves(**steps):
    return {"training": [r | {"dev_accuracy": 50 / r["value"]} for r in encoders("wrd", **steps)]}


def distances(wrd, nmt):
    points = [("wrd", "1", 50), ("wrd", "5-7", wrd), ("nmt", "1", 50), ("nmt", "5-7", nmt)]
    return {"wrd_distances": [encoders(c, san=v)[0] | {"distance": d} for c, d, v in points]}


def losses(**deltas):
    return {"moved_tests": [{"system": k, "metric": "bleu", "delta": v} for k, v in deltas.items()]}


@pytest.mark.parametrize(
    ("figure", "tables", "answer"),
    [
        ("wrd-curves", curves(rnn=100, san=300, disan=200), "That holds"),
        ("wrd-curves", curves(rnn=300, san=100, disan=200), "That does not hold"),
        ("wrd-distances", distances(wrd=48, nmt=20), "That holds"),
        ("wrd-distances", distances(wrd=20, nmt=20), "That does not hold"),
        ("wrd-layers", layers(rnn=5, san=9, disan=7), "That holds"),
        ("wrd-layers", layers(rnn=9, san=5, disan=7), "That does not hold"),
        ("moved-word", losses(rnn=-9, san=-3, disan=-4), "That holds"),
        ("moved-word", losses(rnn=-3, san=-9, disan=-4), "That does not hold"),
        ("moved-word", losses(rnn=-5, san=-3, disan=-4), "too small"),
    ],
)
def test_a_figure_says_whether_the_papers_finding_holds(results, reading, figure, tables, answer):
    def said(san):
        scores = [row for c in ("wrd", "nmt") for row in encoders(c, rnn=20, san=san, disan=20)]
        return reading(figure, results(wrd_scores=[CHANCE, *scores], **tables))

    assert answer in said(san=20)
    if figure in ("wrd-distances", "wrd-layers"):
        assert "too small" in said(san=2.5)


def test_a_question_that_the_study_did_not_ask_gets_no_line(results, study, reading):
    assert not any(reading(name, results(study(encoders=["rnn", "./conv.py"]))) for name in FIGURES)
    usual = study()
    probing = dataclasses.replace(usual.probing, conditions=["wrd", "untrained"])
    made = results(dataclasses.replace(usual, probing=probing))
    assert [name for name in FIGURES if reading(name, made)] == ["wrd-curves"]
