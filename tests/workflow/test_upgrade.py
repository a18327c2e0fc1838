"""A results folder that c2c9fac made carries on. released/ has its models and checkpoints."""

import shutil

import yaml

from runs import RELEASED, run
from wordorder.util.files import read_json

CONFIG = yaml.safe_load((RELEASED / "study.yaml").read_text())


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
    assert sum("share one best step" in log for log in logs) == 2
    for folder, weights in old.items():
        assert (results / folder / "weights.safetensors").read_bytes() == weights
        description = read_json(results / folder / "model.json")
        assert description["format"] == 2
        if "layers" in description:
            assert description["best_steps"] == [description["best_step"]] * len(
                description["layers"]
            )
