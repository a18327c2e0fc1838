import shutil

import wordorder
from runs import TINY, jobs, run
from wordorder.util.files import read_lines, read_table

SYSTEMS = ["neural", "preorder+neural", "guided-neural"]
CONFIG = {key: TINY[key] for key in ("name", "size", "corpora", "resamples")} | {
    "smt": {"systems": SYSTEMS},
    "models": dict.fromkeys(["pointer", "neural"], TINY["models"]["pointer"]),
}


def test_neural_systems_need_no_phrase_table_and_their_folders_stand_alone(tmp_path):
    assert not jobs(run(tmp_path, CONFIG, "--verbose")).keys() & {"phrase_table", "language_model"}
    results = tmp_path / "results" / "tiny"
    tests = read_table(results / "tables" / "smt-tests.tsv")
    pairs = {(row["target"], row["system"], row["baseline"]) for row in tests}
    pairs = {pair for pair in pairs if pair[2] == "neural"}  # The rest are against the best system.
    assert pairs == {(to, system, "neural") for to in ("en", "kn") for system in SYSTEMS[1:]}
    for system in SYSTEMS:
        place = f"smt/en-kn/kn/{system}/seed1"
        moved = shutil.move(results / "models" / place, tmp_path / system)
        outputs = wordorder.translate(moved, read_lines(results / "corpus/en-kn/raw/test.en"))
        assert outputs == list(read_lines(results / "predictions" / place / "test.detok.txt"))
        assert len(wordorder.translate(moved, ["", "owl " * 300])) == 2
