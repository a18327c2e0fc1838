"""Language models and pretrained encoders, from the config to a folder that stands alone."""

import shutil

import pytest

import wordorder
from runs import TINY, changed, run, scores, would_run
from toys import toy_checkpoint, toy_language_model, write_documented_components
from wordorder.errors import UserError
from wordorder.sources.demo import generate
from wordorder.util.files import read_json, read_lines, write_lines

BASE = {key: value for key, value in TINY.items() if key not in ("smt", "probing")}


def test_checkpoints_serve_in_every_place_and_a_language_model_trains_nothing(tmp_path):
    encoder = {"pretrained": str(toy_checkpoint(tmp_path / "bert"))}
    models = {name: TINY["models"][name] | encoder for name in ("pointer", "pairwise")}
    lm = {"en": str(toy_language_model(tmp_path / "gpt", steps=1))}
    config = changed(BASE, reordering={"systems": ["pointer"], "lm": lm}, models=models)
    config["il"] = {"attach": "previous", "ties": "keep"}  # Both studies then share one pointer.
    config["smt"] = {"systems": ["guided", "monotone+pointer+lm"], "tuning": {"iterations": 1}}
    results = tmp_path / "results" / "tiny"
    places = [f"smt/en-kn/en/{system}/seed1" for system in config["smt"]["systems"]]
    run(tmp_path, config, *(f"results/tiny/predictions/{place}" for place in places))
    for number, place in enumerate(places):
        moved = shutil.copytree(results / "models" / place, tmp_path / str(number))
        outputs = wordorder.translate(moved, read_lines(results / "corpus/en-kn/raw/test.kn"))
        assert outputs == list(read_lines(results / "predictions" / place / "test.detok.txt"))
    assert read_json(tmp_path / "1/reorderer/model.json")["lm"]["checkpoint"] == lm["en"]

    more = changed(config, reordering={"systems": ["pointer", "pointer+lm", "lm"]})
    targets = [
        f"results/tiny/predictions/reordering/en-kn/en/{s}/seed1" for s in ("lm", "pointer+lm")
    ]
    assert would_run(tmp_path, more, *targets).keys() == {"lm_folder", "reorder"}
    shutil.rmtree(tmp_path / "bert")
    with pytest.raises(UserError, match="needs the checkpoint in"):
        wordorder.load(tmp_path / "0")


def test_a_bag_of_words_needs_one_language_and_a_users_reorderer_gets_the_model_too(tmp_path):
    write_documented_components(tmp_path)
    write_lines(tmp_path / "text", (english for english, _ in generate(500, 1, ["en", "kn"])))
    corpus = TINY["corpora"]["en-kn"] | {"languages": ["en"], "train": [{"file": "text"}]}
    systems = ["lm", "./sorter.py", "sorter+lm"]
    config = changed(BASE, reordering={"systems": systems}) | {"corpora": {"en": corpus}}
    assert "set 'il: {key: random}'" in run(tmp_path, config, fails=True)
    run(tmp_path, config | {"il": {"key": "random"}})
    rows = (
        r for r in scores(tmp_path, "tiny") if (r["testset"], r["metric"]) == ("en/test", "bleu")
    )
    bleu = {row["system"]: float(row["value"]) for row in rows}
    assert min(bleu["lm"], bleu["sorter+lm"]) > max(bleu["il"], bleu["sorter"]) + 15
