from wordorder.report.results import CHOSEN, TIE
from wordorder.report.tables import wrd, wrd_layers

BASELINES = [{"system": "chance", "value": 2}, {"system": "ngram", "value": 50}]


def test_the_summary_names_the_encoders_that_beat_the_ngram_model(results, summary):
    runs = [{"system": name, "condition": "wrd"} for name in ("rnn", "san", "disan")]
    scores = [run | {"value": v} for run, v in zip(runs, [60, 50.5, 30], strict=True)]
    tests = [row | {"baseline": "ngram", "value": row["value"] - 50} for row in scores]
    made = results(
        wrd_scores=BASELINES + scores, wrd_tests=[t | {"delta": t["value"]} for t in tests]
    )
    assert summary(made)["What encoders know of word order"][1].endswith(
        "finds 50.0% of the moves. It is beaten significantly by rnn (trained to find the move)."
    )


def test_a_layer_comes_with_those_that_tie_with_it_and_with_its_code_length(results, summary):
    run = {"system": "bert", "condition": "pretrained"}
    layers = [
        run | {"layer": n, "value": v, "chosen": int(n == 2), "parameters": 9, "causal": 0}
        for n, v in enumerate([5, 39.5, 40, 30])
    ]
    ties = [run | {"layer": n, "delta": delta} for n, delta in [(0, -35), (1, -0.5), (3, -10)]]
    coded = run | {"metric": "compression", "testset": "en-de/train", "value": 1.8}
    twin = coded | {"condition": "untrained", "value": 1.1}
    made = results(
        wrd_scores=[*BASELINES, run | {"value": 40}, coded, twin],
        wrd_layerwise=layers,
        wrd_ties=ties,
    )
    row = wrd(made).rows[-1]
    assert [row[key].text for key in ("layer", "ties with", "compression")] == ["2", "1", "1.80"]
    (by_layer,) = wrd_layers(made).rows
    assert [by_layer[layer].remark for layer in "0123"] == ["", TIE, CHOSEN, ""]
    assert summary(made)["What encoders know of word order"][-1].endswith(
        "is 1.80, against 1.10 with random weights (not a significant difference)."
    )
