"""Results folders that earlier releases made carry on. released/ has them."""

import shutil
import tarfile

import yaml

import wordorder
from runs import RELEASED, run, scores
from wordorder.util.files import read_json, read_lines, read_tokens

OLD_DEFAULTS = {"alignment": {"model": "fast_align"}, "il": {"attach": "previous", "ties": "keep"}}
"""What docs/upgrading.md says to spell out."""
CONFIG = OLD_DEFAULTS | yaml.safe_load((RELEASED / "study.yaml").read_text())


def test_no_network_is_trained_again(tmp_path):
    results = tmp_path / "results" / "released"
    shutil.copytree(RELEASED, results)
    old = {
        path.parent.relative_to(RELEASED): path.read_bytes()
        for path in RELEASED.glob("models/**/weights.safetensors")
        if "constrained" not in str(path)
    }
    assert len(old) == 8
    run(tmp_path, CONFIG, *(f"results/released/{folder}" for folder in old))
    logs = [path.read_text() for path in results.glob("logs/train_*/*.log")]
    assert ["Trained before" in log for log in logs] == [True] * 8
    for folder, weights in old.items():
        assert (results / folder / "weights.safetensors").read_bytes() == weights
        description = read_json(results / folder / "model.json")
        assert description["format"] == 2
        if "layers" in description:
            assert description["best_steps"] == [description["best_step"]] * len(
                description["layers"]
            )


def test_a_study_of_701e7eb_runs_again_with_its_networks_and_gives_the_same_outputs(tmp_path):
    with tarfile.open(RELEASED.with_name("701e7eb.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    results = tmp_path / "results" / "released"

    def outcome():
        patterns = "models/**/*.safetensors", "predictions/**/*.txt", "predictions/**/*.y"
        paths = (f for each in patterns for f in results.glob(each) if f.parent.name != "ngram")
        # That baseline is new, and a pairwise model's new folder searches by bracketing.
        rows = scores(tmp_path, "released")
        kept = [row for row in rows if row["system"] not in ("ngram", "pairwise")]
        return {path: path.read_bytes() for path in paths}, kept

    def check(system, method, text, expected, **options):
        model = wordorder.load(results / "models" / system / "seed1", trust_code=True)
        outputs = getattr(model, method)(read_lines(results / text), **options)
        place = results / "predictions" / system / "seed1"
        assert list(map(str, outputs)) == list(read_lines(place / expected))

    for system in "transformer", "pointer", "sorter":
        options = {"constrained": system != "transformer"}
        check(f"reordering/en-kn/en/{system}", "reorder", "il/en-kn/test.en", "test.txt", **options)
    for system in "smt/en-kn/kn/guided", "smt/en-kn/kn/preorder+monotone", "probing/en-kn/kn/near":
        check(system, "translate", "corpus/en-kn/raw/test.en", "test.detok.txt")
    check("probing/en-kn/en/conv/nmt", "detect", "wrd/test.x", "test.y", tokenized=True)
    orders = wordorder.load(results / "models/smt/en-kn/kn/pairwise/seed1").orders(
        list(read_tokens(results / "corpus/en-kn/test.en"))
    )
    expected = read_tokens(results / "predictions/smt/en-kn/kn/pairwise/seed1/test.order")
    assert orders == [list(map(int, order)) for order in expected]

    before = outcome()
    run(tmp_path, OLD_DEFAULTS | yaml.safe_load((tmp_path / "study.yaml").read_text()))
    logs = [path.read_text() for path in results.glob("logs/train_*/*.log")]
    assert ["Trained before" in log for log in logs] == [True] * 19
    assert outcome() == before
