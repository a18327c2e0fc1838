import gzip
import json
from pathlib import Path

import pytest
import yaml

import wordorder
from runs import ROOT
from wordorder.cli.init import language_of, size_for
from wordorder.cli.main import main
from wordorder.config.check import load_study
from wordorder.sources.demo.grammar import generate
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


def test_il(command):
    assert command("il s t l", s=["a b c"], t=["x y z w"], l=["0-2 1-3 2-0"]) == "z w x y\n"
    assert "l, line 1: the link 0-4 lies outside" in command("il s t l", l=["0-4"])


def test_wrd_sample_writes_labels_that_score_100(command, caplog):
    command("wrd sample t out/w --count 7", t=["a b c d e", "too short"])
    assert len(list(read_lines("out/w.x"))) == 7
    assert "skipped 1 lines" in caplog.text
    scores = json.loads(command("wrd score out/w.x out/w.y out/w.y --json"))
    assert scores == dict.fromkeys(["insert", "original", "both", "both_lenient"], 100)
    assert "would overwrite" in command("wrd sample out/w.x out/w")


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


def test_init_writes_a_valid_study_that_suits_the_files(command):
    english, kannada = zip(*generate(3000, 1, ["en", "kn"]), strict=True)
    Path("a.kn.gz").write_bytes(gzip.compress("\n".join(kannada).encode()))
    assert "3,000 en-kn pairs, at size small" in command("init a.en a.kn.gz", a_en=english)
    written = Path("study.yaml").read_text()
    study = load_study(yaml.safe_load(written), ROOT / "workflow" / "schemas")
    assert study["corpora"]["en-kn"]["train"] == [{"files": ["a.en", "a.kn.gz"]}]
    assert study["corpora"]["en-kn"]["holdout"] == {"dev": 150, "test": 300}
    assert {"reordering", "smt", "probing"} <= study.keys()

    assert "study.yaml exists already" in command("init a.kn.gz a.en")
    assert Path("study.yaml").read_text() == written
    assert "--languages" in command("init one two --output b.yaml", one=english, two=["x"])
    assert "3,000" in command("init one two --output b.yaml --languages no en")
    assert "have 1 pairs" in command("init two two --output b.yaml --languages no en")
    assert not Path("b.yaml").exists()


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("data.de/train.en", "en"),
        ("europarl-v7.de-en.de.gz", "de"),
        ("news.pt-BR.txt", "pt-BR"),
        ("corpus_kan.txt", "kan"),
        ("no.txt", "no"),
    ],
)
def test_a_files_name_tells_its_language(name, code):
    assert language_of(name) == code


def test_only_a_machine_with_a_gpu_gets_the_large_sizes():
    assert [size_for(n, True) for n in (500, 50_000, 400_000, 4e6)] == [
        "demo",
        "small",
        "medium",
        "base",
    ]
    assert size_for(4_000_000, False) == "small"


def test_run_names_what_it_cannot_find(command):
    assert "Did you mean 'small'?" in command("run --preset smal")
    assert "mine.yaml does not exist" in command("run --configfile mine.yaml")
