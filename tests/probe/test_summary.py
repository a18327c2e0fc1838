import random

import numpy as np
import pytest

from wordorder.metrics.labels import FOUND, LABEL
from wordorder.probe.moves import draw, write_instances
from wordorder.probe.summary import write_wrd_tables
from wordorder.util.files import read_table, write_json

KINDS = ["scores", "layerwise", "distances", "breaks", "tests", "ties"]


def label(system, condition=None):
    names = {"corpus": "c", "system": system, "condition": condition, "seed": condition and 1}
    return dict.fromkeys(LABEL) | names


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    """Ten sentences of 40 instances. In its chosen layer, `half` is right on five sentences."""
    folder, rng = tmp_path_factory.mktemp("wrd"), random.Random(0)
    instances = [draw([*"abcdefg", str(n)], rng) for n in range(10) for _ in range(40)]
    write_instances(folder / "test.x", folder / "test.y", instances)
    gold = np.array([move for _, move in instances])
    half = np.where(np.arange(400)[:, None] < 200, gold, 0)
    runs = {("half", "nmt"): [half, gold], ("all", "nmt"): [gold], ("all", "untrained"): [gold * 0]}
    runs |= {("left", "nmt"): [half], ("gpt", "nmt"): [gold]}
    for (system, condition), moves in runs.items():
        choice = {"layers": list(range(len(moves))), "layer": 0, "parameters": 7}
        choice["causal"] = system in ("left", "gpt")
        choice["best_steps"] = [10 * (layer + 1) for layer in choice["layers"]]
        write_json(folder / system / condition / "choice.json", choice)
        np.save(folder / system / condition / "test.npy", np.stack(moves))
    write_wrd_tables(
        [folder / "test.x"],
        [folder / "test.y"],
        [folder.joinpath(*run) for run in runs],
        folder / "wrd-scores.tsv",
        runs=[label("chance"), *(label(*run) for run in runs)],
        resamples=300,
    )
    metrics = {kind: FOUND if kind in ("distances", "ties") else "both" for kind in KINDS}
    return {
        k: [r for r in read_table(folder / f"wrd-{k}.tsv") if r["metric"] == metrics[k]]
        for k in KINDS
    }


def test_the_chosen_layer_gives_the_score(tables):
    assert [float(row["value"]) for row in tables["scores"][:4]] == [round(100 / 42, 2), 50, 100, 0]
    layers = [(r["layer"], r["chosen"], r["value"]) for r in tables["layerwise"][:2]]
    assert layers == [("0", "1", "50.0"), ("1", "0", "100.0")]


def test_intervals_resample_sentences_and_not_instances(tables):
    # 400 independent instances would give about 45 to 55.
    half = tables["scores"][1]
    assert (half["n"], half["testset"]) == ("400", "c/test")
    assert float(half["low"]) <= 30
    assert float(half["high"]) >= 70


def test_the_distances_share_out_the_instances(tables):
    rows = [row for row in tables["distances"] if row["system"] == "half"]
    assert [row["distance"] for row in rows] == ["1", "2", "3-4", "5-7"]
    assert sum(int(row["n"]) for row in rows) == 400


def test_each_run_is_tested_against_chance_its_rivals_and_its_control(tables):
    deltas = {(r["system"], r["condition"], r["baseline"]): r["delta"] for r in tables["tests"]}
    assert deltas == {
        ("all", "nmt", "half"): "50.0",
        ("all", "nmt", "untrained"): "100.0",
        ("all", "nmt", "chance"): "97.62",
        ("half", "nmt", "chance"): "47.62",
        ("all", "untrained", "chance"): "-2.38",
        ("left", "nmt", "chance"): "47.62",
        ("gpt", "nmt", "chance"): "97.62",
        ("gpt", "nmt", "left"): "50.0",
    }


def test_the_layers_give_their_own_best_steps(tables):
    assert {(row["layer"], row["best_step"]) for row in tables["layerwise"]} == {
        ("0", "10"),
        ("1", "20"),
    }


def test_the_layers_say_which_encoders_are_causal(tables):
    causal = {row["system"]: row["causal"] for row in tables["layerwise"]}
    assert causal == {"half": "0", "all": "0", "left": "1", "gpt": "1"}


def test_each_other_layer_is_tested_against_the_chosen_one(tables):
    (row,) = tables["ties"]
    assert (row["system"], row["layer"], row["baseline"], row["delta"]) == (
        "half",
        "1",
        "0",
        "50.0",
    )
