"""Every study, run once from the built wheel, on a pair with no English and no letter case."""

import html
import os
import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from runs import ROOT, TINY, changed, jobs, run, scores, start
from wordorder.metrics.labels import SCORES
from wordorder.sources.demo.grammar import generate
from wordorder.util.files import read_json, read_lines, read_table, write_lines

NAME, FOLDER = "<script>my study", "_script_my study"
HEBREW = str.maketrans("abcdefghijklmnopqrstuvwxyz", "".join(map(chr, range(0x5D0, 0x5EA))))
CONFIG = changed(
    TINY,
    name=NAME,
    smt={"language_model": {"text": {"kn": [{"file": "more text.kn"}]}}},
    probing={"extra_tests": {"mine": {"x": "mine.x", "y": "mine.y"}}},
) | {
    "corpora": {
        "he-kn": {
            "train": [{"files": ["my text.he", "my text.kn"]}],
            "holdout": {"dev": 20, "test": 30},
        }
    },
    "text": {"languages": {"he": {"tokenizer": "none"}}},
}
REPORT = {"collect_scores": 1, "paper_tables": 1, "figures": 1, "page": 1, "report": 1}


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
        return jobs(self.run("-n", *arguments, config=changed(CONFIG, **sections)))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    library, folder = tmp_path_factory.mktemp("wheel"), tmp_path_factory.mktemp("a folder")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", library]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(library.glob("*.whl"))) as wheel:
        wheel.extractall(library)

    english, kannada = zip(*generate(500, 1, ["en", "kn"]), strict=True)
    hebrew = [f"<script> {line.lower().translate(HEBREW)}" for line in english]
    write_lines(folder / "my text.he", hebrew)
    write_lines(folder / "my text.kn", kannada)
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
    reorderers = ["il", "transformer", "transformer-constrained", "pointer"]
    assert found == {
        *(("reordering", c, c, system, "") for c in ("he", "kn") for system in reorderers),
        *(("smt", "he", "kn", system, "") for system in TINY["smt"]["systems"]),
        *(("smt", "kn", "he", system, "") for system in TINY["smt"]["systems"]),
        *(("probing", "he", "he", "san", name) for name in ("wrd", "nmt", "untrained")),
        ("probing", "he", "he", "chance", ""),
        ("probing", "he", "kn", "san", "nmt"),
    }
    assert {row["n"] for row in rows if row["testset"] == "he-kn/extra-mine"} == {"5"}
    whole = [r for r in rows if r["metric"] == "permutation" and r["system"] != "transformer"]
    assert {row["value"] for row in whole} == {"100.0"}


def test_every_line_is_accounted_for(study):
    corpus = study.results / "corpus" / "he-kn"
    stats = read_json(corpus / "stats.json")
    lines = [len(list(read_lines(corpus / f"{split}.kn"))) for split in ("train", "dev", "test")]
    assert lines[1:] == [20, 30]
    assert sum(lines) == stats["kept"] == 500 - sum(stats["dropped"].values())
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
    assert len(list((study.results / "tables").glob("*.tex"))) == 5
    assert "generated by a small grammar" not in page
    inputs = read_table(study.results / "tables" / "inputs.tsv")
    assert len(inputs) == 5
    assert all(row["sha256"] in page for row in inputs)
    assert re.search(r"torch 2\.\d+", page)


def test_snakemakes_own_report_has_ours_in_it(study):
    study.run("--report", "snakemake.zip")
    names = {Path(name).name for name in zipfile.ZipFile(study.folder / "snakemake.zip").namelist()}
    assert {"report.html", "wrd.tsv", "wrd-layers.svg"} <= names


def test_a_second_run_does_nothing_even_on_other_cores_or_hardware(study):
    assert "Nothing to be done" in study.run()
    assert study.would_run("--cores", 7, resources={"threads": 3, "gpus": 2}, mirror="x") == {}


def test_touching_every_source_and_input_reruns_nothing(study):
    for path in [*study.library.rglob("*"), *study.folder.glob("m*")]:
        os.utime(path)
    assert study.would_run() == {}


def test_another_beam_reruns_decoding_onward(study):
    models = {"transformer": TINY["models"]["transformer"] | {"beam": 2}}
    decoding = {"reorder": 8, "score_text": 8, "summarise_reordering": 1}
    assert study.would_run(models=models) == decoding | REPORT


def test_another_il_policy_reruns_il_onward(study):
    assert study.would_run(il={"key": "first"}) == REPORT | {
        "intermediate_language": 6,
        "score_il": 4,
        "reordering_examples": 12,
        "train_reorderer": 4,
        "constrain_transformer": 2,
        "reorder": 12,
        "reorder_translation": 4,
        # Of the phrase-based systems, only the one that preorders.
        "train_preorderer": 2,
        "preorder": 6,
        "permute_links": 2,
        "lexical_tables": 2,
        "phrase_tables": 2,
        "pack_model": 2,
        "tune": 2,
        "decode": 4,
        "score_text": 20,
        "summarise_reordering": 1,
        "summarise_smt": 1,
        "describe_data": 1,
        "describe_models": 1,
    }


ONE_ENCODER = {
    "train_translator": 1,
    "translate": 3,
    "score_text": 3,
    "train_detector": 3,
    "detect": 3,
    "summarise_translation": 1,
    "summarise_moved": 1,
    "summarise_wrd": 1,
    "describe_models": 1,
}


def test_another_encoder_runs_only_its_own_jobs_and_the_report(study):
    assert study.would_run(probing={"encoders": ["san", "rnn"]}) == ONE_ENCODER | REPORT


def test_another_seed_runs_only_its_own_jobs_and_the_report(study):
    output = study.run("-n", config=CONFIG | {"seeds": [1, 2]})
    assert not re.search(r"wildcards:.*seed=1", output)
    assert jobs(output) == ONE_ENCODER | REPORT | {
        "train_reorderer": 4,
        "constrain_transformer": 2,
        "reorder": 12,
        "train_preorderer": 2,
        "preorder": 6,
        "permute_links": 2,
        "lexical_tables": 2,
        "phrase_tables": 2,
        "pack_model": 2,
        "tune": 6,
        "decode": 12,
        "reorder_translation": 4,
        "score_text": 31,
        "summarise_reordering": 1,
        "summarise_smt": 1,
    }


@pytest.mark.parametrize(
    ("module", "addition", "expected"),
    [
        ("report/plot.py", "_COLOURS.reverse()", {"figures": 1, "page": 1, "report": 1}),
        ("nn/trainer.py", "# A comment is no change.", {}),
    ],
)
def test_an_edit_reruns_only_what_uses_the_code(study, module, addition, expected):
    path = study.library / "wordorder" / module
    original = path.read_text(encoding="utf-8")
    try:
        path.write_text(f"{original}\n{addition}\n", encoding="utf-8")
        assert study.would_run() == expected
    finally:
        path.write_text(original, encoding="utf-8")


def test_the_wheel_plans_the_demo_outside_the_checkout(study, tmp_path):
    output = start(tmp_path, "run", "-n", library=study.library).communicate()[0]
    assert str(study.library / "wordorder" / "_workflow" / "Snakefile") in output
    assert jobs(output)["train_detector"] == 15
