"""Probing one file with a checkpoint, and translation with no hold-out."""

import re

import pytest
import yaml

import wordorder
from runs import TINY, run, scores, start
from toys import toy_checkpoint
from wordorder.sources.demo import generate
from wordorder.util.files import read_lines, read_table, write_lines

CODES = ["en", "kn"]


def test_one_file_gives_a_probing_study_with_its_controls(tmp_path):
    pytest.importorskip("transformers")
    write_lines(tmp_path / "text.en", (english for english, _ in generate(400, 1, CODES)))
    assert "400 en sentences" in start(tmp_path, "init", "text.en").communicate()[0]
    config = yaml.safe_load((tmp_path / "study.yaml").read_text())
    toy_checkpoint(tmp_path / "my bert")
    config["probing"] = {"pretrained": ["my bert"], "controls": ["ngram", "codelength"]}
    config["probing"]["instances"] = {"train": 300, "dev": 30, "test": 50}
    run(tmp_path, config | {"models": {"probe": {"steps": 6}}, "resamples": 50})

    results, rows = tmp_path / "results" / "en", scores(tmp_path, "en")
    assert {(row["system"], row["condition"]) for row in rows} == {
        *((baseline, "") for baseline in ("chance", "ngram")),
        *(("my bert", condition) for condition in ("pretrained", "untrained")),
    }
    coded = {(r["condition"], r["testset"], r["n"]) for r in rows if r["metric"] == "compression"}
    assert coded == {("pretrained", "en/train", "300"), ("untrained", "en/train", "300")}
    tests = read_table(results / "tables" / "wrd-tests.tsv")
    assert {("ngram", "both"), ("untrained", "compression")} <= {
        (row["baseline"], row["metric"]) for row in tests
    }
    assert "Every encoder is significantly worse." in (results / "report.html").read_text()
    assert r"$\bullet$" in (results / "tables" / "wrd-layers.tex").read_text()
    assert len({path.stat().st_ino for path in results.rglob("model.safetensors")}) == 1
    screen = start(tmp_path, "compare", results, "results/en").communicate()[0]
    assert len(re.findall(r"^(ngram|my bert) .* \| ", screen, re.M)) == 2
    assert (results / "figures" / "wrd-layers.pdf").exists()
    model = results / "models/probing/en/en/my--bert/pretrained/seed1"
    assert max(wordorder.detect(model, ["Owl fox sees."])[0]) < 4


def test_external_sets_serve_where_the_hold_out_is_0(tmp_path):
    corpus = {"holdout": {"dev": 0, "test": 0}}
    for seed, (split, count) in enumerate({"train": 300, "dev": 15, "test": 20}.items()):
        for code, side in zip(CODES, zip(*generate(count, seed, CODES), strict=True), strict=True):
            write_lines(tmp_path / f"{split}.{code}", [side[0], "", *side[1:]])
        corpus[split] = [{"files": [f"{split}.en", f"{split}.kn"]}]
    config = {key: TINY[key] for key in ("name", "size", "resamples")}
    config |= {"corpora": {"en-kn": corpus}, "models": {"pointer": TINY["models"]["pointer"]}}
    config["reordering"] = {"systems": ["pointer"]}
    config["smt"] = {"systems": ["monotone+pointer"], "tuning": {"iterations": 1}}
    assert "leaves out 1 blank or too long" in run(tmp_path, config)

    sizes = {(row["study"], row["testset"], row["n"]) for row in scores(tmp_path, "tiny")}
    assert {("reordering", "en-kn/test", "20"), ("smt", "en-kn/external-test", "21")} <= sizes
    results = tmp_path / "results" / "tiny"
    given = list(filter(None, read_lines(tmp_path / "test.en")))
    assert list(read_lines(results / "corpus/en-kn/raw/test.en")) == given
    del corpus["dev"]
    assert "Raise it, or add 'dev'" in run(tmp_path, config, fails=True)
