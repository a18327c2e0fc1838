import pytest

from wordorder.report.contents import figure_titles
from wordorder.report.figures import wrd_positions
from wordorder.report.plot import save_plots
from wordorder.report.tables import wrd

BOTH = {"rnn": 60, "san": 30, "san-rope": 40, "san-relative": 50, "san-causal": 55}


@pytest.fixture
def made(study, results):
    """Two seeds, 2 points apart. Only san gains at its end, and only rnn leads beyond doubt."""

    def make(both=BOTH):
        label = {"study": "probing", "source": "en", "target": "en", "condition": "wrd"}
        runs = [label | {"system": name, "seed": seed} for name in both for seed in (1, 2)]
        scores = [run | {"value": both[run["system"]] + 2 * run["seed"] - 3} for run in runs]
        return results(
            study(encoders=both, reordering=None, smt=None),
            wrd_scores=[label | {"system": "chance", "condition": "", "value": 4}, *scores],
            wrd_layerwise=[
                run
                | {"parameters": 1_050_000 if run["system"] == "rnn" else 720_000}
                | {"causal": int("causal" in run["system"]), "chosen": 1, "layer": 2}
                for run in runs
            ],
            wrd_tests=[
                label | {"system": "san-relative", "baseline": name, "delta": delta}
                for name, delta in [("rnn", -10), ("san", 20), ("san-rope", 0.5)]
            ],
            training=[
                run | {"step": step, "tokens": 6000 * step, "dev_accuracy": accuracy}
                for run in runs
                for step, accuracy in [(300, 0.2), (400, 0.23 if run["system"] == "san" else 0.205)]
            ],
        )

    return make


@pytest.fixture
def answer(reading):
    return lambda results: reading("wrd-positions", results)


def test_the_answer_names_the_best_scheme_with_its_rivals_and_their_sizes(made, answer, summary):
    assert answer(made()).startswith(
        "Of the position schemes, san-relative learns word order best: after 2.40M training tokens "
        "it finds 50.0% of the moves, against 40.0% for san-rope (not a significant difference), "
        "30.0% for the Transformer's sinusoids (san) and 60.0% for recurrence (rnn), which has "
        "1.05M parameters to its 0.72M."
    )
    assert summary(made())["What encoders know of word order"][1] == answer(made())


def test_causal_schemes_are_compared_only_with_each_other(made, answer):
    text = answer(made({"rnn": 60, "san": 30, "san-causal": 20, "san-causal-nopos": 25}))
    assert text.startswith("Of the causal position schemes, san-causal-nopos")
    assert "rnn" not in text


def test_schemes_at_chance_are_not_ranked(made, answer):
    assert "cannot be ranked" in answer(made({"san": 4, "san-rope": 5}))


def test_a_curve_that_still_rises_is_named_and_hatched(made, answer):
    assert "has not flattened for san (+3.0)." in answer(made())
    assert "Every dev curve has flattened" in answer(made({"san-rope": 9, "san-alibi": 9}))
    both_ways, causal = wrd_positions(made()).groups.values()
    assert list(both_ways) == ["rnn", "san-relative", "san-rope", "san"]
    assert list(causal) == ["san-causal"]
    assert [name for name, bar in both_ways.items() if bar.hatched] == ["san"]
    assert both_ways["san"].score[:3] == (30, 29, 31)


def test_parameters_and_tokens_stand_beside_each_score(made, tmp_path):
    assert (
        wrd_positions(made()).groups["Seeing both ways"]["rnn"].facts
        == "1.05M parameters, 2.40M tokens"
    )
    row = next(row for row in wrd(made()).rows if row["encoder"].text == "rnn")
    assert (row["parameters"].text, row["training tokens"].text) == ("1050000", "2400000")
    svg = tmp_path / "wrd-positions.svg"
    save_plots({svg.stem: wrd_positions(made())}, tmp_path)
    assert "1.05M" in svg.read_text()


@pytest.mark.parametrize(
    ("encoders", "asked"),
    [(["rnn", "san", "disan"], False), (["san", "san-causal"], False), (["san", "san-rope"], True)],
)
def test_the_question_needs_two_schemes_that_compare(study, encoders, asked):
    assert ("wrd-positions" in figure_titles(study(encoders=encoders))) == asked
