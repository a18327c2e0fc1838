"""Every study, run once from the built wheel, on a pair with no English and no letter case.

The tests of its outputs and of its reruns share a file, so that one process runs the study, once.
"""

import html
import os
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

import wordorder
from runs import ROOT, TINY, changed, jobs, run, scores, start, would_run
from toys import write_documented_components
from wordorder.align.links import read_aligned
from wordorder.errors import UserError
from wordorder.metrics.labels import SCORES
from wordorder.sources.demo.grammar import generate
from wordorder.util.files import read_json, read_lines, read_table, write_lines

NAME, FOLDER = "<script>my study", "_script_my study"
HEBREW = str.maketrans("abcdefghijklmnopqrstuvwxyz", "".join(map(chr, range(0x5D0, 0x5EA))))
OUTSIDE = {"name": "oracle", "study": "smt", "testset": "he-kn/news", "language": "kn"}
CORPUS = {
    "train": [{"files": ["my text.he", "my {1} <text>.kn"]}],
    "holdout": {"dev": 20, "test": 30},
    "tests": {"news": [{"files": ["news.he", "=news.kn"]}]},
    "references": {"news": {"kn": ["other.kn"]}},
}
SMT = ["lexicalized", "guided", "transfer+sorter", "preorder+monotone"]
CONFIG = changed(
    TINY,
    name=NAME,
    reordering={"systems": ["transformer", "transformer-constrained", "./sorter.py"]},
    smt={"systems": SMT, "language_model": {"text": {"kn": [{"file": "more text.kn"}]}}},
    probing={"encoders": ["./conv.py"], "extra_tests": {"mine": {"x": "mine.x", "y": "mine.y"}}},
    alignment={"model": "./dice.py"},
    outputs=[OUTSIDE | {"file": "=news.kn"}],
) | {"corpora": {"he-kn": CORPUS}, "text": {"languages": {"he": {"tokenizer": "none"}}}}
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
    *("intermediate_language", "reordering_examples", "ranked_examples"),
    *("transfer_links", "il_language_model", "pack_il_language_model"),
}
SUMMARIES = {
    f"summarise_{name}" for name in ("reordering", "smt", "order", "translation", "moved", "wrd")
}


@dataclass
class Study:
    folder: Path
    library: Path

    @property
    def results(self):
        return self.folder / "results" / FOLDER

    def run(self, *arguments, config=CONFIG):
        return run(self.folder, config, *arguments, library=self.library)

    def would_run(self, *arguments, **sections):
        """Name the rules that have a job to run."""
        config = changed(CONFIG, **sections)
        return would_run(self.folder, config, *arguments, library=self.library).keys()

    def copy(self, folder):
        """Copy the study as `cp -a` would, but leave `.snakemake/` behind."""
        unwanted = shutil.ignore_patterns(".snakemake")
        return Study(shutil.copytree(self.folder, folder / "copy", ignore=unwanted), self.library)


@contextmanager
def edited(path, old="", new=""):
    original = path.read_text(encoding="utf-8")
    assert old in original
    path.write_text(original.replace(old, new) if old else original + new, encoding="utf-8")
    try:
        yield
    finally:
        path.write_text(original, encoding="utf-8")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    library, folder = tmp_path_factory.mktemp("wheel"), tmp_path_factory.mktemp("a folder")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", library]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(library.glob("*.whl"))) as wheel:
        wheel.extractall(library)

    english, kannada = zip(*generate(500, 1, ["en", "kn"]), strict=True)
    hebrew = [f"<script> {line.lower().translate(HEBREW)}" for line in english]
    write_lines(folder / "my text.he", hebrew[:490])
    write_lines(folder / "my {1} <text>.kn", kannada[:490])
    write_lines(folder / "news.he", [*hebrew[480:], ""][::-1])
    write_lines(folder / "=news.kn", [*kannada[480:], kannada[0]][::-1])
    write_lines(folder / "other.kn", kannada[:21])
    write_documented_components(folder)
    write_lines(folder / "more text.kn", [*kannada, ""])
    assert start(folder, "wrd", "sample", "my text.he", "mine", "--count", 5).wait() == 0
    study = Study(folder, library)
    study.run()
    return study


def test_scores_have_a_row_for_each_system_with_its_interval(study):
    rows = scores(study.folder, FOLDER)
    assert list(rows[0]) == SCORES
    assert len({tuple(row.values())[:9] for row in rows}) == len(rows)
    assert all(float(row["low"]) <= float(row["high"]) and int(row["n"]) for row in rows)
    keys = ["study", "source", "target", "system", "condition"]
    found = {tuple(row[key] for key in keys) for row in rows if row["testset"] == "he-kn/test"}
    reorderers = ["il", "transformer", "transformer-constrained", "sorter"]
    orders = ["unchanged", "preorder", "pairwise"]
    assert found == {
        *(("reordering", c, c, system, "") for c in ("he", "kn") for system in reorderers),
        *(("smt", "he", "kn", system, "") for system in [*SMT, *orders]),
        *(("smt", "kn", "he", system, "") for system in [*SMT, *orders]),
        *(("probing", "he", "he", "conv", name) for name in ("wrd", "nmt", "untrained")),
        *(("probing", "he", "he", baseline, "") for baseline in ("chance", "ngram")),
        ("probing", "he", "kn", "conv", "nmt"),
    }
    assert {row["n"] for row in rows if row["testset"] == "he-kn/extra-mine"} == {"5"}
    whole = [r for r in rows if r["metric"] == "permutation" and r["system"] != "transformer"]
    assert {row["value"] for row in whole} == {"100.0"}


def test_a_named_test_set_is_scored_apart_with_an_outside_system_beside_ours(study):
    rows = [row for row in scores(study.folder, FOLDER) if row["testset"] == "he-kn/news"]
    found = {(row["study"], row["system"], row["metric"]) for row in rows}
    assert found >= {
        *(("smt", system, metric) for system in SMT for metric in ("bleu", "sacrebleu")),
        *(("probing", "conv", metric) for metric in ("sacrebleu", "both")),
    }
    oracle = {row["metric"]: float(row["value"]) for row in rows if row["system"] == "oracle"}
    assert (oracle["bleu"], oracle["sacrebleu"], oracle["ter"]) == (100, 100, 0)
    tests = read_table(study.results / "tables" / "smt-tests.tsv")
    assert {row["baseline"] for row in tests if row["system"] == "oracle"} == {"lexicalized"}
    assert "oracle" in (study.results / "report.html").read_text(encoding="utf-8")
    counts = {row["text"]: row for row in read_table(study.results / "tables" / "corpus.tsv")}
    assert 5 <= int(counts["test news"]["in_training"]) < 21


def test_sacrebleu_is_that_of_its_own_command_with_both_references(study):
    output = study.results / "predictions/smt/he-kn/kn/lexicalized/seed1/news.detok.txt"
    command = [sys.executable, "-m", "sacrebleu", "=news.kn", "other.kn", "-i", output, "-b", "-w2"]
    theirs = float(subprocess.check_output(command, cwd=study.folder))
    wanted = {
        "system": "lexicalized",
        "target": "kn",
        "testset": "he-kn/news",
        "metric": "sacrebleu",
    }
    (row,) = (row for row in scores(study.folder, FOLDER) if wanted.items() <= row.items())
    assert float(row["value"]) == theirs > 0


@pytest.mark.parametrize(
    "system", [*(f"smt/he-kn/kn/{name}" for name in SMT), "probing/he-kn/kn/conv"]
)
def test_a_moved_folder_translates_raw_text_to_the_studys_predictions(study, tmp_path, system):
    model = wordorder.load(
        shutil.copytree(study.results / "models" / system / "seed1", tmp_path / "m")
    )
    expected = read_lines(study.results / "predictions" / system / "seed1" / "news.detok.txt")
    outputs = model.translate(read_lines(study.folder / "news.he"))
    assert (model.reads, model.writes) == ("he", "kn")
    assert outputs == list(expected)
    assert outputs[0] == ""


def piped(study, text, *arguments):
    command = [sys.executable, "-m", "wordorder", *arguments]
    environment = os.environ | {"PYTHONPATH": str(study.library)}
    with (study.results / text).open() as file:
        return subprocess.run(
            command, stdin=file, cwd=study.results, env=environment, capture_output=True, text=True
        )


@pytest.mark.parametrize(
    ("command", "model", "text", "expected"),
    [
        (
            "translate",
            "smt/he-kn/he/lexicalized",
            "corpus/he-kn/raw/test.kn",
            "predictions/{}/seed1/test.detok.txt",
        ),
        (
            "wrd detect --tokenized",
            "probing/he-kn/he/conv/nmt",
            "wrd/news.x",
            "predictions/{}/seed1/news.y",
        ),
        (
            "reorder --order",
            "smt/he-kn/kn/preorder",
            "corpus/he-kn/test.he",
            "smt/he-kn/kn/preorder-1/test.order",
        ),
    ],
)
def test_the_commands_print_the_studys_predictions(study, command, model, text, expected):
    done = piped(study, text, *command.split(), f"models/{model}/seed1")
    assert done.stdout == (study.results / expected.format(model)).read_text(encoding="utf-8")
    assert done.stderr == ""


def test_a_model_says_what_it_reads_when_it_is_misused(study, caplog):
    folder = study.results / "models/smt/he-kn/kn/preorder/seed1"
    wordorder.load(folder).reorder(read_lines(study.results / "corpus/he-kn/test.kn"))
    assert "does not look like the he" in caplog.text
    assert "puts he sentences into the order of kn" in caplog.text
    with pytest.raises(UserError, match="Use `wordorder reorder`"):
        wordorder.translate(folder, ["a"])


def test_transfer_learns_to_write_the_il_with_links_that_moved_along(study):
    def linked(first, second, links, flip=False):
        lines = read_aligned(*(study.results / name for name in (first, second, links)), flip)
        return [sorted((a[i], b[j]) for i, j in pairs) for a, b, pairs in lines]

    for source, target, flip in [("he", "kn", False), ("kn", "he", True)]:
        text = f"corpus/he-kn/train.{source}"
        real = linked(text, f"corpus/he-kn/train.{target}", "align/he-kn/train.links", flip)
        moved = f"smt/he-kn/{target}/transfer/train.links"
        assert linked(text, f"il/he-kn/train.{target}", moved, flip=True) == real


def test_every_line_is_accounted_for(study):
    corpus = study.results / "corpus" / "he-kn"
    stats = read_json(corpus / "stats.json")
    lines = [len(list(read_lines(corpus / f"{split}.kn"))) for split in ("train", "dev", "test")]
    assert lines[1:] == [20, 30]
    assert sum(lines) == stats["kept"] == 490 - sum(stats["dropped"].values())
    extra = read_json(corpus / "monolingual.kn.json")
    assert extra["dropped"]["empty"] == 1
    assert extra["dropped"]["overlap"] >= 50


def test_the_commands_agree_with_the_workflow(study):
    il, corpus = "il/he-kn/test.kn", "corpus/he-kn/test"
    printed = start(study.results, "il", f"{corpus}.he", f"{corpus}.kn", "align/he-kn/test.links")
    assert printed.communicate()[0] == (study.results / il).read_text(encoding="utf-8")
    wanted = {"system": "il", "target": "kn", "testset": "he-kn/test", "metric": "bleu"}
    (row,) = (row for row in scores(study.folder, FOLDER) if wanted.items() <= row.items())
    table = start(study.results, "score", il, f"{corpus}.kn").communicate()[0]
    assert float(table.split()[1]) == float(row["value"])


def test_the_report_stands_alone_and_text_stays_text(study):
    page = (study.results / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert f"<h1>{html.escape(NAME)}</h1>" in page
    assert "<bdi>&lt;script&gt;</bdi>" in page
    assert all(url.startswith(("data:", "#")) for url in re.findall(r'(?:src|href)="(.*?)"', page))
    assert page.count("<img") == len(list((study.results / "figures").glob("*.pdf"))) == 7
    assert len(list((study.results / "tables").glob("*.tex"))) == 7
    assert "generated by a small grammar" not in page
    inputs = read_table(study.results / "tables" / "inputs.tsv")
    assert len(inputs) == 8
    assert "'=news.kn" in [row["file"] for row in inputs]
    assert all(row["sha256"] in page for row in inputs)
    assert re.search(r"torch 2\.\d+", page)


def test_the_report_has_each_stages_time(study):
    page = (study.results / "report.html").read_text(encoding="utf-8")
    stages = page.partition("Time and memory of each stage")[2].partition("</details>")[0]
    for rule in "tokenise", "align", "train_reorderer":
        assert list((study.results / "benchmarks" / rule).glob("*.tsv"))
        assert rule in stages


def test_snakemakes_own_report_has_ours_in_it(study):
    study.run("--report", "snakemake.zip")
    names = {Path(name).name for name in zipfile.ZipFile(study.folder / "snakemake.zip").namelist()}
    assert {"report.html", "wrd.tsv", "wrd-layers.svg"} <= names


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
    identity = study.library / "wordorder/nn/train/identity.py"
    with edited(identity, "REVISION = ", "REVISION = 1 + "):
        assert "the shared training code has changed" in study.run("-n")
    models = {"transformer": TINY["models"]["transformer"] | {"steps": 13}}
    with edited(study.folder / "conv.py", "kernel_size=5, padding=2", "kernel_size=3, padding=1"):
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
    anchor = "    label_smoothing: float = 0\n"
    with edited(
        study.library / "wordorder/config/models.py", anchor, f"{anchor}    new: int = 3\n"
    ):
        assert not {rule for rule in study.would_run() if rule.startswith("train_")}
