from dataclasses import replace

import pytest

from wordorder.report.results import AT_CHANCE, OUTSIDE, Results, is_published
from wordorder.report.tables import TABLES, paired_tests, smt, translation, wrd

GENERATED = [{"generate": 9}]


def test_each_test_set_has_its_own_rows_and_paired_tests(whole):
    table = smt(whole())
    assert list(table.groups) == [f"en→de, on en-de/{n} (90 sentences)" for n in ("test", "news")]
    main, news = ({row["system"].text: row for row in rows} for rows in table.groups.values())
    assert [rows["monotone"]["BLEU"].text for rows in (main, news)] == ["15.0", "10.0"]
    assert "my-llm" not in main
    assert news["my-llm"]["system"].remark == OUTSIDE
    gain = news["my-llm"]["Δ sacreBLEU"]
    assert (gain.text, gain.low, gain.high) == ("+18.0", "+17.1", "+18.9")
    assert news["my-llm"]["sacreBLEU"].best
    assert {row["test set"] for row in paired_tests(whole(), "smt")} == {"en-de/test", "en-de/news"}


def test_detection_is_scored_on_each_test_set(whole):
    groups = wrd(whole()).groups
    assert [
        groups[f"Encoders trained to find the move, on en-de/{name} (90 moves)"][0]["found"].text
        for name in ("test", "news")
    ] == ["30.0", "25.0"]
    assert not any("/dev" in heading for heading in groups)


def test_an_outside_translator_has_no_detector(whole):
    main, news = translation(whole()).groups.values()
    assert [(row["system"].text, "Both" in row, "Δ BLEU" in row) for row in main] == [
        ("rnn", True, False),
        ("san", True, True),
        ("conv", True, True),
        ("my-llm", False, True),
    ]
    assert [row["found"].text for row in news] == ["25.0", "15.0", "5.0"]


def test_an_encoder_at_chance_is_marked_and_never_best(results):
    rows = [{"system": n, "condition": "wrd", "value": v} for n, v in [("a", 2.9), ("b", 9.0)]]
    table = wrd(results(wrd_scores=[{"system": "chance", "value": 2.0}, *rows]))
    assert [row["encoder"].remark for row in table.rows] == ["", AT_CHANCE, ""]
    assert not any(row["found"].best for row in table.rows)
    assert "* Its interval" in table.footnote


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"pair": "en-de"}, {"wrd", "translation"}),
        ({"pair": "en-ja"}, {"translation"}),
        ({"pair": "en-kan"}, {"reordering", "smt", "smt-edits"}),
        ({"pair": "en-fr"}, set()),
        ({"pair": "en-kn", "train": GENERATED}, set()),
        ({"pair": "en-de", "report": {"papers": False}}, set()),
        (
            {"pair": "en-kn", "train": GENERATED, "report": {"papers": True}},
            set(TABLES) - {"alignment", "analysis", "constructions", "order", "wrd-layers"},
        ),
    ],
)
def test_the_papers_figures_need_their_languages_and_real_text_or_a_request(
    whole, settings, expected
):
    tables = {name: make(whole(outputs=[], **settings)) for name, make in TABLES.items()}
    assert {name for name, t in tables.items() if any(map(is_published, t.columns))} == expected
    if "report" not in settings:
        assert all(settings["pair"] in heading for t in tables.values() for heading in t.groups)


def test_the_papers_figures_stand_beside_the_main_test_set_alone(whole):
    main, news = translation(whole()).groups.values()
    assert (main[1]["paper BLEU"].text, main[1]["paper Both"].text) == ("27.3", "41.6")
    assert not any(is_published(column) for row in news for column in row)


def test_a_system_is_set_against_the_wide_baseline_too(results, summary):
    label = {"study": "smt", "source": "en", "target": "de"}
    bleus = {"lexicalized": 20, "lexicalized-wide": 26, "guided": 25}
    scores = [
        label | {"system": system, "testset": f"en-de/{part}", "metric": "bleu", "value": value}
        for system, value in bleus.items()
        for part in ("dev", "test")
    ]
    tests = [
        label | {"system": "guided", "baseline": name, "metric": metric, "delta": 25 - bleus[name]}
        for name in ("lexicalized", "lexicalized-wide")
        for metric in ("bleu", "ribes")
    ]
    found = results(smt_scores=scores, smt_tests=tests)
    guided = TABLES["smt"](found).rows[-1]
    assert (guided["Δ BLEU"].text, guided["Δ BLEU, wide"].text) == ("+5.0", "-1.0")
    found = Results(replace(found.study, reordering=None, probing=None), found.tables)
    _, finding = summary(found)["Translation"]
    assert "Against 26.0 for lexicalized-wide" in finding


def test_orders_are_shown_on_the_test_set_and_on_the_gold_set(results):
    scores = [
        {"source": "en", "target": "de", "system": system, "testset": f"en-de/{part}"}
        | {"metric": "tau", "value": value}
        for part in ("dev", "test", "gold")
        for system, value in [("unchanged", 70), ("pairwise", 80)]
    ]
    table = TABLES["order"](results(order_scores=scores))
    assert list(table.groups) == [
        "en into de order, on en-de/test (90 sentences, the study's links)",
        "en into de order, on en-de/gold (90 sentences, human links)",
    ]
    assert [row["tau"].best for row in table.rows] == [False, True] * 2
