"""Users' finished networks are kept for as long as REVISION stays. So must these losses."""

import random

import numpy as np
import pytest

from toys import fit_job, shape
from wordorder.components import REORDERERS
from wordorder.nn.dataset import write_examples
from wordorder.nn.train import optimiser
from wordorder.nn.train.fitting import fit
from wordorder.nn.train.identity import REVISION
from wordorder.probe.detector import OwnReader, Probe
from wordorder.util.files import read_table

# If a change alters these, raise REVISION, and put the new losses here under the new number.
LOSSES = {
    1: {
        "transformer": [2.23272, 2.07038, 2.01791],
        "pointer": [0.78308, 0.49633, 0.40995],
        "rnn": [1.50206, 1.06311, 0.93835],
        "san": [1.82166, 1.25346, 1.06991],
        "disan": [1.97128, 1.41981, 1.22609],
        "san-nopos": [1.51578, 1.02824, 0.88458],
        "disan-nopos": [1.81845, 1.2698, 1.08757],
        "frozen san": [2.35205, 2.00508, 1.89825],
    }
}
PLAN = {"steps": 12, "validate_every": 4, "batch_size": 30, "learning_rate": 0.01}
PLAN |= {"accumulate": 2, "clip": 1, "weight_decay": 0.1}


def task(name):
    if name in REORDERERS.built_in:
        reorderer, size = REORDERERS.find(name), shape(layers=1, label_smoothing=0.1)

        def sorting(ids):
            return reorderer.get("example")(
                [[i] for i in ids], np.argsort(ids, stable=True).tolist()
            )

        return lambda: reorderer.get("Network")(size, 12), sorting

    def finding(ids):
        places = {"target": [ids.index(max(ids))], "original": [ids.index(min(ids))]}
        return {"source": ids, "starts": range(len(ids)), **places}

    size = shape(layers=1, encoder=name.removeprefix("frozen "))
    return lambda: Probe(OwnReader(size, 12), name.startswith("frozen"), 0), finding


def losses(folder, name):
    (build, example), rng = task(name), random.Random(0)
    rows = ([rng.randint(4, 11) for _ in range(rng.randint(2, 9))] for _ in range(47))
    write_examples(folder / "data", example, rows)
    fit(build, fit_job(folder / "data", folder / "data", folder / "model", **PLAN), {}, [], {})
    return [float(row["dev_loss"]) for row in read_table(folder / "model" / "training.tsv")]


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)


@pytest.mark.parametrize("name", LOSSES[REVISION])
def test_training_is_what_it_was_at_this_revision(tmp_path, name):
    assert losses(tmp_path, name) == pytest.approx(LOSSES[REVISION][name], rel=2e-4)


@pytest.mark.parametrize(
    ("setting", "value"), [("BETAS", (0.9, 0.999)), ("BETAS", (0.8, 0.98)), ("EPSILON", 1e-4)]
)
def test_a_change_to_the_optimiser_is_noticed(tmp_path, monkeypatch, setting, value):
    monkeypatch.setattr(optimiser, setting, value)
    assert losses(tmp_path, "san") != pytest.approx(LOSSES[REVISION]["san"], rel=2e-4)
