import itertools
import json
import subprocess
import sys

import pytest

import wordorder
from runs import ROOT
from wordorder.align.il import Policy, write_il
from wordorder.align.links import format_links
from wordorder.api.compare import compare
from wordorder.cli.main import main
from wordorder.util.files import read_lines, write_lines


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Write the named files, run a command, and give its output or else its error."""
    monkeypatch.chdir(tmp_path)

    def run(line, **files):
        for name, lines in files.items():
            write_lines(name.replace("_", "."), lines)
        status, printed = main(line.split()), capsys.readouterr()
        assert bool(status) == printed.err.startswith("wordorder: ")
        return printed.err if status else printed.out

    return run


def test_score(command):
    scores = json.loads(command("score h r --json", h=["c b a d"], r=["a b c d"]))
    assert scores == wordorder.score(["c b a d"], ["a b c d"])
    assert " ".join(scores) == "bleu chrf ter ribes insertions deletions substitutions shifts"
    assert scores["ribes"] == 0.5
    assert "tok:none" in command("score h r")
    assert "h has 1 lines but r has 2" in command("score h r", r=["a", "b"])
    assert "missing" in command("score h missing")


def test_score_takes_raw_text_and_several_references(command, caplog):
    files = {"h": ["The owl sat down."], "r": ["An owl sat."], "s": ["The owl sat down."]}
    scores = json.loads(command("score h r s --language en --json", **files))
    assert scores == wordorder.score(files["h"], [files["r"], files["s"]], "en")
    assert list(scores)[-2:] == ["sacrebleu", "sacrebleu_signature"]
    assert "100.00  nrefs:2|case:mixed|eff:no|tok:13a" in command("score h r s --language en")
    assert not caplog.text
    command("score h r --language jp")
    assert "'jp' is no ISO 639" in caplog.text


def test_score_warns_when_only_one_side_is_tokenised(command, caplog):
    command("score h r", h=["The owl sat."], r=["the owl sat ."])
    assert "r looks tokenised but h does not" in caplog.text


def test_score_refuses_a_whole_book_on_one_line(command):
    message = command("score h h", h=["word " * 100_000])
    assert "Line 1 of h has 100,000 tokens, over the limit of 20,000" in message


def test_il_cuts_at_the_plain_space_alone(command):
    files = {"s": ["a\u00a0b c d"], "t": ["10\u00a0000  \u3000 x"], "l": ["0-2 1-1 2-0"]}
    assert command("il s t l", **files) == "x \u3000 10\u00a0000\n"
    assert "lies outside" in command("il s t l", l=["3-0"])


def test_il(command):
    assert command("il s t l", s=["a b c"], t=["x y z w"], l=["0-2 1-3 2-0"]) == "z w x y\n"
    assert "l, line 1: the link 0-4 lies outside" in command("il s t l", l=["0-4"])


def test_wrd_sample_writes_labels_that_score_100(command, caplog):
    command("wrd sample t out/w --count 7", t=["a b c d e", "too short"])
    assert len(list(read_lines("out/w.x"))) == 7
    assert "skipped 1 lines" in caplog.text
    scores = json.loads(command("wrd score out/w.x out/w.y out/w.y --json"))
    assert scores == dict.fromkeys(["insert", "original", "both", "both_lenient"], 100)
    assert "out/w.x exists already" in command("wrd sample t out/w")


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        (["1 0"], ["1,0"], "p, line 1: '1,0' is not a label"),
        (["1 0"], ["1 4"], "p, line 1: '1 4' lies outside the 4 tokens"),
        (["1 2"], ["1 0"], "g, line 1: '1 2' moves nothing"),
        (["1 0"], ["1 0", "1 0"], "x has 1 lines but p has 2"),
    ],
)
def test_wrd_score_names_a_bad_label(command, gold, predicted, message):
    assert message in command("wrd score x g p", x=["b a c d"], g=gold, p=predicted)


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("score a b c", {"a": ["x y", ""], "b": ["x y", "z"], "c": ["y x", "z"]}),
        ("il a b c", {"a": ["x y", "z"], "b": ["x y", "z"], "c": ["0-1 1-0", ""]}),
        ("wrd score a b c", {"a": ["b a c d"], "b": ["1 0"], "c": ["1 3"]}),
    ],
)
def test_surplus_blank_lines_at_the_end_are_ignored(command, line, files):
    clean = command(line, **files)
    assert not clean.startswith("wordorder: ")
    for names in "a", "b", "c", "abc":
        padded = {name: [*files[name], "", " "] for name in names}
        assert command(line, **files | padded) == clean


def test_compare_prints_the_rows_of_its_twin(command):
    files = {"r": ["a b c d"] * 9, "one": ["b a c d"] * 9, "two": ["a b c d"] * 9}
    rows = json.loads(command("compare r one two --json --resamples 99", **files))
    assert rows == compare("r", "one", "two", resamples=99)
    assert [row["p"] for row in rows] == [None] * 4 + [0.02] * 4
    table = [" ".join(line.split()) for line in command("compare r one two").splitlines()]
    (row,) = (line for line in table if line.startswith("two ter "))
    *scores, p, p_sacrebleu, baseline = row.split()
    assert " ".join(scores) == "two ter 0.00 0.00 to 0.00 -25.00 -25.00 to -25.00"
    # Of the 512 ways to swap nine lines, two differ as much. 1,000 trials estimate that.
    assert (float(p), baseline) == (pytest.approx(2 / 512, abs=0.004), "one")
    assert float(p_sacrebleu) < 0.003
    both = json.loads(command("compare r one two --reference one --json"))
    assert [row["value"] for row in both if row["metric"] == "ter"] == [0, 0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare r r", "two or more systems' outputs"),
        ("compare .", "two or more results folders"),
        ("compare . .", ". has no scores.tsv"),
        ("compare . . --language de", "take no language"),
        ("compare r r r --baseline r", "put the baseline first"),
        ("compare results/a results/b", "no file or folder results/a"),
    ],
)
def test_compare_says_what_it_takes(command, line, message):
    assert message in command(line, r=["a"])


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [("cli.main", "numpy"), ("metrics.runs", "numba sacrebleu"), ("api.compare", "numba torch")],
)
def test_slow_libraries_wait_until_they_are_needed(module, unwanted):
    code = f"import sys, wordorder.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT / "workflow", text=True)
    assert not set(unwanted.split()) & set(loaded.split())


def test_run_names_what_it_cannot_find(command):
    assert "Did you mean 'small'?" in command("run --preset smal")
    assert "mine.yaml does not exist" in command("run --configfile mine.yaml")


def test_aer(command):
    scores = json.loads(command("aer g l --one-based --json", g=["1-1 2-2 3p3", ""], l=["0-0 2-2"]))
    assert scores == {"aer": 25, "precision": 100, "recall": 50}
    assert command("aer l l").split()[:2] == ["aer", "0.00"]
    assert "l, line 1: 'x' is not a link" in command("aer g l", l=["x"])


def test_align_keeps_blank_lines_and_cuts_at_the_plain_space_alone(command, caplog):
    words = list(itertools.permutations(["owl", "fox", "wren", "a\u00a0bat"], 2))
    files = {"s": ["", *map(" ".join, words)], "t": ["x", *(f"{a}s {b}s" for a, b in words)]}
    lines = command("align s t --stem 3 --model fast_align", **files).splitlines()
    assert lines == ["", *["0-0 1-1"] * 12]
    assert "13 pairs are too little text" in caplog.text
    assert list(map(format_links, wordorder.align_lines(*files.values(), "fast_align", 3))) == lines
    assert "eflomal" in command("align s t --model eflomall")
    assert "go with the model 'pretrained'" in command("align s t --model eflomal --layer 3")
    assert "t has 1 lines but s has 13" in command("align s t", t=["x"])


def test_il_shuffles_as_a_study_with_that_seed_does(command):
    lines = [" ".join(f"{name}{n}" for n in range(9)) for name in "ab"]
    printed = command(
        "il t t l --ties shuffle --attach random --seed 3", t=lines, l=["0-0 0-1"] * 2
    )
    policy = Policy(attach="random", ties="shuffle")
    write_il("t", "t", "l", flip=False, policy=policy, text="il", order="o", stats="s", seed=3)
    assert printed.splitlines() == list(read_lines("il"))
    assert len(set(read_lines("o"))) == 2
    assert command("il t t l --ties shuffle --attach random") != printed
