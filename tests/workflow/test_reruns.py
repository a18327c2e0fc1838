"""Which jobs of a finished study run again after a change."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from runs import TINY, changed, jobs, scores, start
from whole_study import CONFIG, CORPUS, FOLDER, OUTSIDE, Study
from wordorder.util.files import read_lines, write_lines

REPORT = {"collect_scores", "describe", "page", "report"}
SCORING = {"score_text", *REPORT}
ONE_ENCODER = {
    *("train_translator", "model_folder", "translate"),
    *("train_detector", "model_folder", "detect"),
    *("summarise_translation", "summarise_moved", "summarise_wrd"),
    *SCORING,
}
ONE_REORDERER = {"train_reorderer", "model_folder", "reorder", "summarise_reordering", *SCORING}
PREORDERING = {
    *("train_preorderer", "model_folder", "preorder", "phrase_table", "moses_tables", "tune"),
    *("system_folder", "decode_and_reorder", "summarise_smt"),
    *("tune_guided", "predict_orders", "summarise_order"),
}
FROM_LINKS = {
    "postordering_il",
    *("intermediate_language", "reordering_examples", "ranked_examples"),
    *("transfer_links", "il_language_model", "pack_il_language_model"),
}
SUMMARIES = {
    f"summarise_{name}" for name in ("reordering", "smt", "order", "translation", "moved", "wrd")
}


@contextmanager
def edited(path, old="", new=""):
    original = path.read_text(encoding="utf-8")
    assert old in original
    path.write_text(original.replace(old, new) if old else original + new, encoding="utf-8")
    try:
        yield
    finally:
        path.write_text(original, encoding="utf-8")


def test_a_second_run_does_nothing_even_on_other_cores_or_hardware(study):
    before = scores(study.folder, FOLDER)
    config = changed(CONFIG, resources={"threads": 3, "gpus": 2}, mirror="x")
    assert "Nothing to be done" in study.run("--cores", 7, config=config)
    assert scores(study.folder, FOLDER) == before


def test_no_clock_comment_message_or_unused_component_reruns_anything(study):
    package = study.library / "wordorder"
    shutil.copy(study.folder / "conv.py", package / "nn" / "encoders" / "new.py")
    for path in [*study.library.rglob("*"), *study.folder.glob("m*")]:
        os.utime(path)
    with (
        edited(package / "nn/train/trainer.py", new="# A comment."),
        edited(package / "nn/train/trainer.py", "The loss became", "The loss turned"),
        edited(package / "errors.py", "Did you mean", "Perhaps"),
    ):
        assert not study.would_run()


def test_an_edit_reruns_only_what_uses_the_code(study):
    with edited(study.library / "wordorder/report/plot.py", new="_COLOURS.reverse()"):
        assert study.would_run() == {"page", "report"}


def test_a_dry_run_says_which_finished_networks_would_be_trained_again_and_why(study):
    identity = study.library / "wordorder/config/training_key.py"
    with edited(identity, "REVISION = ", "REVISION = 1 + "):
        assert "the shared training code has changed" in study.run("-n")
    models = {"transformer": TINY["models"]["transformer"] | {"steps": 13}}
    with edited(study.folder / "conv.py", 'padding="same"', 'padding="same", bias=False'):
        output = study.run("-n", config=changed(CONFIG, models=models))
    assert "the encoder conv has changed" in output
    assert "steps: 12 → 13" in output
    assert "sorter" not in output


def test_another_beam_reruns_decoding_onward(study):
    models = {"transformer": TINY["models"]["transformer"] | {"beam": 2}}
    assert study.would_run(models=models) == ONE_REORDERER - {"train_reorderer"}


def test_another_il_policy_reruns_il_onward(study):
    # Of the phrase-based systems, only those with a network.
    assert study.would_run(il={"key": "first"}) == FROM_LINKS | ONE_REORDERER | PREORDERING


def test_another_encoder_or_reorderer_runs_only_its_own_jobs_and_the_report(study):
    shutil.copy(study.folder / "conv.py", study.folder / "twin.py")
    shutil.copy(study.folder / "sorter.py", study.folder / "second.py")
    config = changed(
        CONFIG,
        probing={"encoders": ["./conv.py", "./twin.py"]},
        reordering={"systems": [*CONFIG["reordering"]["systems"], "./second.py"]},
    )
    output = study.run("-n", "--verbose", config=config)
    assert jobs(output).keys() == ONE_ENCODER | ONE_REORDERER | {"reordering_examples"}
    assert set(re.findall(r"wildcards:.*system=([\w-]+)", output)) == {"twin", "second"}


def test_another_aligner_leaves_the_corpus_and_probing_alone(study):
    rules = study.would_run(alignment={"model": "eflomal"})
    assert rules == {"align", "decode"} | FROM_LINKS | ONE_REORDERER | PREORDERING


def test_another_seed_runs_only_its_own_jobs_and_the_report(study):
    output = study.run("-n", "--verbose", config=CONFIG | {"seeds": [1, 2]})
    assert not re.search(r"wildcards:.*seed=1", output)
    assert jobs(output).keys() == ONE_ENCODER | ONE_REORDERER | PREORDERING | {"decode"}


def test_another_test_set_reruns_only_decoding_and_scoring(study):
    tests = CORPUS["tests"] | {"talks": CORPUS["tests"]["news"]}
    assert study.would_run(corpora={"he-kn": CORPUS | {"tests": tests}}) == SCORING | {
        *("read_sources", "tokenise", "test_set", "count_overlap", "probing_text", "sample_wrd"),
        *("decode", "decode_and_reorder", "translate", "detect", "ngram_detect"),
        *SUMMARIES,
    }


def test_another_reference_or_outside_system_reruns_only_scoring(study):
    corpus = CORPUS | {"references": {"news": {"kn": ["other.kn", "=news.kn"]}}}
    outputs = [*CONFIG["outputs"], OUTSIDE | {"name": "other", "file": "other.kn"}]
    rules = study.would_run(corpora={"he-kn": corpus}, outputs=outputs)
    assert {rule for rule in rules if not rule.startswith("summarise")} == SCORING


def test_a_copy_without_snakemakes_folder_reruns_just_what_changed(study, tmp_path):
    copy = study.copy(tmp_path)
    assert copy.would_run(resamples=7) - REPORT == SUMMARIES


def test_an_input_that_is_replaced_by_an_older_file_has_changed(study, tmp_path):
    copy = study.copy(tmp_path)
    path = copy.folder / "more text.kn"
    path.write_bytes(b"".join(reversed(path.read_bytes().splitlines(keepends=True))))
    os.utime(path, (0, 0))
    rules = copy.would_run()
    assert {"read_sources", "language_model"} <= rules
    assert "align" not in rules


@pytest.mark.parametrize(
    ("config", "left"),
    [
        (changed(CONFIG, smt={"tuning": {"iterations": 3}}), {"reordering", "probing"}),
        ({key: value for key, value in CONFIG.items() if key != "probing"}, {"reordering", "smt"}),
    ],
)
def test_scores_have_only_rows_of_the_present_config(study, tmp_path, config, left):
    copy = study.copy(tmp_path)
    copy.run("reordering", config=config)
    assert {row["study"] for row in scores(copy.folder, FOLDER)} == left


def test_a_new_hold_out_takes_every_old_row_out_of_the_scores(study, tmp_path):
    copy = study.copy(tmp_path)
    corpus = CORPUS | {"holdout": {"dev": 20, "test": 31}}
    copy.run(
        f"results/{FOLDER}/corpus/he-kn/stats.json", config=CONFIG | {"corpora": {"he-kn": corpus}}
    )
    assert not (copy.results / "scores.tsv").exists()


def test_the_wheel_plans_the_demo_outside_the_checkout(study, tmp_path):
    output = start(tmp_path, "run", "-n", "--verbose", library=study.library).communicate()[0]
    assert str(study.library / "wordorder" / "_workflow" / "Snakefile") in output
    assert "train_detector" in jobs(output)


def test_a_plain_copy_has_nothing_to_do(study, tmp_path):
    subprocess.run(["cp", "-r", study.folder, tmp_path / "copy"], check=True)
    assert not Study(tmp_path / "copy", study.library).would_run()


def test_after_new_text_and_a_touch_of_every_file_all_that_follows_is_redone(study, tmp_path):
    copy = study.copy(tmp_path)
    for name in "my text.he", "my {1} <text>.kn":
        write_lines(copy.folder / name, list(read_lines(copy.folder / name))[:250])
    copy.run("corpus")
    for path in copy.folder.rglob("*"):
        os.utime(path)
    rules = copy.would_run()
    assert rules >= {"align"} | FROM_LINKS | ONE_REORDERER | ONE_ENCODER | PREORDERING
    assert "split_corpus" not in rules


def test_a_result_that_was_edited_is_made_again(study, tmp_path):
    copy = study.copy(tmp_path)
    write_lines(copy.results / "align/he-kn/train.links", ["0-0"])
    assert "align" in copy.would_run()


def test_a_new_setting_with_a_default_trains_nothing(study):
    config, anchor = study.library / "wordorder/config", "    label_smoothing: Share = 0\n"
    with (
        edited(config / "models.py", anchor, f"{anchor}    new: int = 3\n"),
        edited(config / "training_key.py", "SECTIONS = ", 'UNKEYED["new"] = 3\nSECTIONS = '),
    ):
        output = study.run("-n")
    assert "only if the data turns out to differ" in output
    assert "would be trained again:" not in output
