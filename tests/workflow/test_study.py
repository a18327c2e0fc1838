"""What a finished study holds, and what its model folders do."""

import html
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import wordorder
from runs import scores, start
from whole_study import FOLDER, NAME, SMT
from wordorder.align.links import read_aligned
from wordorder.errors import UserError
from wordorder.metrics.labels import SCORES
from wordorder.util.files import read_json, read_lines, read_table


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
        shutil.copytree(study.results / "models" / system / "seed1", tmp_path / "m"),
        trust_code=True,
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
    done = piped(study, text, *command.split(), f"models/{model}/seed1", "--trust-code")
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
        assert (
            linked(text, f"interim/he-kn/postordering-il/train.{target}", moved, flip=True) == real
        )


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
    files = f"{corpus}.he", f"{corpus}.kn", "align/he-kn/test.links"
    printed = start(study.results, "il", *files, "--attach", "end", "--ties", "spelling")
    assert printed.communicate()[0] == (study.results / il).read_text(encoding="utf-8")
    wanted = {"system": "il", "target": "kn", "testset": "he-kn/test", "metric": "bleu"}
    (row,) = (row for row in scores(study.folder, FOLDER) if wanted.items() <= row.items())
    table = start(study.results, "score", il, f"{corpus}.kn").communicate()[0]
    assert float(table.split()[1]) == float(row["value"])


def test_the_report_stands_alone_and_text_stays_text(study):
    page = (study.results / "report.html").read_text(encoding="utf-8")
    assert page.count("<script") == 1  # the page's own
    assert f"“{html.escape(NAME)}”" in page
    assert ">&lt;script&gt;</text>" in page
    urls = re.findall(r'(?:src|href)="([^"]*)"(?! download)', page)
    assert all(url.startswith(("data:", "#")) for url in urls)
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
