import gzip
from pathlib import Path

import pytest
import yaml

from wordorder.cli.init import language_of, size_for, write_study
from wordorder.cli.main import main
from wordorder.config.load import load_study
from wordorder.errors import UserError
from wordorder.sources.demo import generate
from wordorder.util.files import write_lines

ENGLISH, KANNADA = zip(*generate(100, 1, ["en", "kn"]), strict=True)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for stem in ("a", "b", "more/a"):
        write_lines(f"{stem}.en", ENGLISH)
        write_lines(f"{stem}.kn", KANNADA)


def init(files, output="study.yaml", languages=None):
    write_study(files.split(), output, languages, None)
    return yaml.safe_load(Path(output).read_text())


def test_init_writes_a_valid_study_that_suits_the_files():
    write_lines("c.en", ENGLISH * 30)
    Path("c.kn.gz").write_bytes(gzip.compress("\n".join(KANNADA * 30).encode()))
    told = write_study(["c.en", "c.kn.gz"], "study.yaml", None, None)
    assert "3,000 en-kn pairs, at size small" in told
    config = yaml.safe_load(Path("study.yaml").read_text())
    assert config["corpora"]["en-kn"]["train"] == [{"files": ["c.en", "c.kn.gz"]}]
    assert config["corpora"]["en-kn"]["holdout"] == {"dev": 150, "test": 300}
    assert {"reordering", "smt", "probing"} <= config.keys()
    assert load_study(config).name == "en-kn"


def test_init_chooses_the_aligner_that_the_commands_would(monkeypatch):
    assert init("a.en a.kn")["alignment"] == {"model": "pretrained"}
    monkeypatch.setattr("wordorder.cli.init.MAX_CPU_PAIRS", 99)
    assert init("a.en a.kn", "b.yaml")["alignment"] == {"model": "eflomal", "stem": 4}
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    monkeypatch.setattr("wordorder.cli.init.MAX_PAIRS_FOR_STEMS", 99)
    assert init("a.en a.kn", "other.yaml")["alignment"] == {"model": "fast_align", "stem": None}


def test_what_cannot_become_a_study_writes_nothing():
    written = init("a.en a.kn")
    with pytest.raises(UserError, match=r"study\.yaml exists already"):
        init("a.kn a.en")
    assert yaml.safe_load(Path("study.yaml").read_text()) == written
    write_lines("one", ENGLISH)
    write_lines("two", ["x"])
    for files, languages, message in [
        ("one two", None, "--languages"),
        ("one two", ["no", "en"], "one has 100"),
        ("two two", ["no", "en"], "are 1 pairs"),
        ("a.en b.en", ["en", "EN"], "Both files"),
    ]:
        with pytest.raises(UserError, match=message):
            init(files, "b.yaml", languages)
    assert not Path("b.yaml").exists()


def test_studies_of_one_pair_get_results_folders_of_their_own():
    Path("results/en-kn-2").mkdir(parents=True)
    studies = [("a", "x/study.yaml"), ("b", "b.yml"), ("more/a", "y/study.yaml"), ("a", "c.yaml")]
    names = [init(f"{stem}.en {stem}.kn", output)["name"] for stem, output in studies]
    assert names == ["en-kn", "en-kn-b", "en-kn-a", "en-kn-3"]


def test_a_code_that_is_none_gets_a_warning(caplog):
    init("a.en a.kn", languages=["en", "jp"])
    assert "'jp' is no ISO 639 language code" in caplog.text


@pytest.mark.parametrize(
    ("name", "other", "code"),
    [
        ("data.de/train.en", "", "en"),
        ("europarl-v7.de-en.de.gz", "", "de"),
        ("news.pt-BR.txt", "", "pt-BR"),
        ("corpus_kan.txt", "", "kan"),
        ("no.txt", "", "no"),
        ("TED2020.en-yo.yo", "TED2020.en-yo.en", "yo"),
        ("dev.ace_Arab.tok", "", "ace_Arab"),
        ("bible.aai.txt", "bible.eng.txt", "aai"),
        ("en-aai.aai", "en-aai.en", "aai"),
        ("train.ig.low", "train.en.low", "ig"),
        ("en_to_de.de.tc", "en_to_de.en.tc", "de"),
    ],
)
def test_a_files_name_tells_its_language(name, other, code):
    assert language_of(name, other) == code


def test_a_name_that_tells_none():
    with pytest.raises(UserError, match="--languages"):
        language_of("dev.src.txt", "dev.tgt.txt")


def test_only_a_machine_with_a_gpu_gets_the_large_sizes():
    sizes = [size_for(n, True) for n in (500, 50_000, 400_000, 4e6)]
    assert sizes == ["demo", "small", "medium", "base"]
    assert size_for(4_000_000, False) == "small"


@pytest.mark.parametrize(
    ("line", "languages"),
    [
        ("a.en", ["en"]),
        ("--languages fr a.en", ["fr"]),
        ("a.en a.kn --languages fr ta", ["fr", "ta"]),
        ("--languages fr ta a.en a.kn", ["fr", "ta"]),
        ("a.en --languages fr ta a.kn", ["fr", "ta"]),
    ],
)
def test_one_file_gives_probing_alone_and_languages_may_stand_anywhere(line, languages):
    assert main(["init", *line.split()]) == 0
    study = yaml.safe_load(Path("study.yaml").read_text())
    assert [corpus["languages"] for corpus in study["corpora"].values()] == [languages]
    assert ("probing" in study, "smt" in study) == (True, len(languages) == 2)
