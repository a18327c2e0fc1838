"""The papers' presets, against small stand-in files of the real layouts on loopback."""

import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pyarrow as pa
import pytest
import yaml
from pyarrow import parquet
from snakemake.utils import update_config

from runs import ROOT, TINY, jobs, run, scores, start
from wordorder.sources.demo import generate
from wordorder.util.files import read_json, read_table, write_lines

KANA = str.maketrans(
    "abcdefghijklmnopqrstuvwxyz", "あいうえおかきくけこさしすせそたちつてとなにぬねのは"
)
FEW = {"dev": 10, "test": 10}


def sentences(language, count, seed):
    english, kannada = zip(*generate(count, seed, ["en", "kn"]), strict=True)
    made_up = {
        "de": [" ".join(reversed(line.split())) for line in english],
        "ja": [line.lower().translate(KANA).replace(" ", "") for line in english],
    }
    return (made_up | {"en": english, "kn": kannada})[language]


def member(name, language):
    training = any(word in name for word in ("train", "commoncrawl", "IndicCorp"))
    lines = sentences(language, 120 if training else 12, len(name))
    if name.endswith(".sgm"):
        segments = [f'<seg id="{n}">{line}</seg>' for n, line in enumerate(lines, 1)]
        lines = [
            '<srcset setid="a" srclang="any">',
            '<doc docid="b">',
            *segments,
            "</doc>",
            "</srcset>",
        ]
    return "".join(f"{line}\n" for line in lines).encode()


def pack(path, members):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".txt":
        path.write_bytes(member(str(path), path.stem).replace(b"\n", b"\n\n", 9))
        return
    if path.suffix == ".parquet":
        sides = (sentences(code, 60, int(path.stem.split("-")[1])) for code in ("en", "kn"))
        parquet.write_table(pa.table([range(60), *sides], ["idx", "src", "tgt"]), path)
        return
    with tarfile.open(path, "w:gz") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))


def downloads(node):
    if isinstance(node, dict) and "url" in node:
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from downloads(child)


@pytest.fixture
def stand_in(tmp_path):
    """Give a preset whose every URL and checksum is that of a stand-in on loopback."""
    served = tmp_path / "served"
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def rewrite(*presets):
        config, archives = {}, {}
        for preset in presets:
            update_config(config, yaml.safe_load((ROOT / "presets" / f"{preset}.yaml").read_text()))
        for source in downloads(config):
            path = urlsplit(source["url"]).path
            names = source.get("members", [])
            files = {name: member(name, name.removesuffix(".sgm")[-2:]) for name in names}
            archives.setdefault(path, {}).update(files)
            source["url"] = f"http://127.0.0.1:{server.server_port}{path}"
        for path, members in archives.items():
            pack(served / path[1:], members)
        for source in downloads(config):
            content = (served / urlsplit(source["url"]).path[1:]).read_bytes()
            for algorithm in source.keys() & {"sha256", "md5"}:
                source[algorithm] = hashlib.new(algorithm, content).hexdigest()
        for corpus in config["corpora"].values():
            corpus["holdout"] = FEW
        few = {"batch_size": 50, "validate_every": 4}
        config["resources"] = {"threads": 1, "workers": 1}
        return config | {"resamples": 20, "models": {k: v | few for k, v in TINY["models"].items()}}

    yield rewrite
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    ("presets", "expected"),
    [
        (["small"], {"download": 2, "train_reorderer": 8, "tune": 12, "train_detector": 20}),
        (["paper-reordering"], {"download": 3, "train_reorderer": 4, "tune": 12}),
        (["paper-probing"], {"download": 5, "train_translator": 5}),
        (["paper-probing", "kftt"], {"download": 6, "train_translator": 10}),
    ],
)
def test_each_preset_gives_a_complete_dry_run(tmp_path, presets, expected):
    output = start(
        tmp_path, "run", "-n", "--verbose", *(f"--preset={p}" for p in presets)
    ).communicate()[0]
    assert (expected | {"page": 1}).items() <= jobs(output).items()
    assert "lmplz' is not on the PATH" not in output
    assert ("add --preset kftt" in output) == (presets == ["paper-probing"])


def test_the_reordering_paper_runs_to_the_end(tmp_path, stand_in):
    config = stand_in("paper-reordering", "indiccorp")
    config["reordering"]["systems"] = ["transformer"]
    config["smt"] |= {"systems": ["lexicalized"], "tuning": {"iterations": 2}}
    run(tmp_path, config)
    sets = {(r["study"], r["testset"], r["n"]) for r in scores(tmp_path, "paper-reordering")}
    assert sets == {
        *(("reordering", f"en-kn/{split}", "10") for split in FEW),
        *(("smt", f"en-kn/external-{split}", "12") for split in FEW),
    }
    results = tmp_path / "results" / "paper-reordering"
    assert read_json(results / "corpus" / "en-kn" / "monolingual.kn.json")["kept"] == 120
    assert read_table(results / "tables" / "smt.tsv")[0]["paper BLEU"] == "19.9"


def test_the_probing_paper_runs_to_the_end(tmp_path, stand_in):
    for seed, name in enumerate(["train/train-1", "train/train-2", "dev/dev", "test/test"]):
        score, count = (["0.5"], 60) if seed < 2 else ([], 12)
        pairs = zip(sentences("ja", count, seed), sentences("en", count, seed), strict=True)
        rows = (" ||| ".join([*score, "A-01", "3", *pair]) for pair in pairs)
        write_lines(tmp_path / "ASPEC" / "ASPEC-JE" / f"{name}.txt", rows)
    config = stand_in("paper-probing")
    config["probing"] |= TINY["probing"] | {"conditions": ["nmt"], "codes": "codes"}
    write_lines(tmp_path / "codes", ["#version: 0.2", "t h", "th e</w>"])
    run(tmp_path, config, "--config", "corpora={en-ja: {folder: ASPEC}}")
    rows = [row for row in scores(tmp_path, "paper-probing") if row["system"] == "san"]
    assert {(r["corpus"], r["target"], r["testset"]) for r in rows if "test" in r["testset"]} == {
        ("en-de", "de", "en-de/external-test"),
        ("en-ja", "ja", "en-ja/external-test"),
        ("en-de", "en", "en-de/external-test"),
        ("en-ja", "en", "en-de/external-test"),
    }
    models = tmp_path / "results" / "paper-probing" / "models" / "probing"
    texts = [models / f"en-{code}" / code / "san" / "seed1" / "text" for code in ("de", "ja")]
    for name in ("truecase.model", "bpe.codes", "vocabulary.txt"):
        assert (texts[0] / name).read_bytes() == (texts[1] / name).read_bytes()
    assert (texts[0] / "bpe.codes").read_bytes() == (tmp_path / "codes").read_bytes()
