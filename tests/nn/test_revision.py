"""Users' finished networks are kept for as long as REVISION stays. So must these losses."""

import random
import shutil
import subprocess
import sys
from typing import get_args, get_type_hints

import numpy as np
import pytest
from torch.nn.functional import dropout

from toys import fit_job, shape
from wordorder.components import ENCODERS, REORDERERS
from wordorder.config.training_key import REVISION, training_key
from wordorder.nn.batches import Training
from wordorder.nn.dataset import write_examples
from wordorder.nn.train import updates
from wordorder.nn.train.fitting import fit
from wordorder.probe.detector import OwnReader, Probe
from wordorder.util.code_hash import LIBRARY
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
        "pairwise": [0.46426, 0.26366, 0.19309],
        "san-learned": [1.95684, 1.44103, 1.25672],
        "san-rope": [1.52899, 1.04758, 0.89864],
        "san-alibi": [1.50656, 1.02915, 0.8862],
        "san-relative": [1.90723, 1.46312, 1.28327],
        "san-causal": [1.97414, 1.44758, 1.26009],
        "san-causal-nopos": [1.76072, 1.20988, 1.03636],
        "transformer, dropout": [2.28289, 2.12862, 2.10093],
        "transformer, attention dropout": [2.23196, 2.08573, 2.04453],
        "pointer, word dropout": [0.90705, 0.70434, 0.63806],
        "san, inverse-sqrt": [1.95399, 1.43341, 1.10683],
        "transformer, muon": [2.62891, 2.34076, 2.26444],
        "rnn, muon": [1.86949, 1.34409, 1.1996],
        "san, constant": [1.72855, 0.94869, 0.55147],
        "san, sentences": [1.95016, 1.36987, 1.18332],
    }
}
PLAN = {"steps": 12, "validate_every": 4, "batch_size": 30, "learning_rate": 0.01}
PLAN |= {"accumulate": 2, "clip": 1, "weight_decay": 0.1}


VARIANTS = {
    "dropout": {"dropout": 0.2},
    "attention dropout": {"attention_dropout": 0.2},
    "word dropout": {"word_dropout": 0.2},
    "inverse-sqrt": {"schedule": "inverse-sqrt"},
    "muon": {"optimizer": "muon"},
    "constant": {"schedule": "constant"},
    "sentences": {"batch_unit": "sentences", "batch_size": 5},
}


def task(name, **settings):
    if name in REORDERERS.built_in:
        reorderer, size = REORDERERS.find(name), shape(layers=1, label_smoothing=0.1, **settings)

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
    name, _, variant = name.partition(", ")
    settings = VARIANTS.get(variant, {})
    architecture, plan = (settings, PLAN) if "dropout" in variant else ({}, PLAN | settings)
    (build, example), rng = task(name, **architecture), random.Random(0)
    rows = ([rng.randint(4, 11) for _ in range(rng.randint(2, 9))] for _ in range(47))
    write_examples(folder / "data", example, rows)
    fit(build, fit_job(folder / "data", folder / "data", folder / "model", **plan), {}, [], {})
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
    monkeypatch.setattr(updates, setting, value)
    assert losses(tmp_path, "san") != pytest.approx(LOSSES[REVISION]["san"], rel=2e-4)


def test_every_encoder_schedule_and_optimiser_has_its_losses():
    hints = get_type_hints(Training)
    choices = {*get_args(hints["schedule"]), *get_args(hints["optimizer"])}
    covered = {part for name in LOSSES[REVISION] for part in name.split(", ")}
    assert covered >= {*ENCODERS.built_in, *REORDERERS.built_in, *choices} - {"linear", "adamw"}


@pytest.mark.parametrize("name", ["san", "san, inverse-sqrt", "san, constant"])
def test_a_change_to_a_schedule_is_noticed(tmp_path, monkeypatch, name):
    def rate(plan, step, usual=Training.rate):
        changed = plan.schedule == (name.partition(", ")[2] or "linear") and step > 6
        return usual(plan, step) * (0.9 if changed else 1)

    monkeypatch.setattr(Training, "rate", rate)
    assert losses(tmp_path, name) != pytest.approx(LOSSES[REVISION][name], rel=2e-4)


@pytest.mark.parametrize(
    ("name", "target", "changed"),
    [
        ("transformer, dropout", "torch.nn.Dropout.forward", lambda self, x: dropout(x, 0.01)),
        ("pointer, word dropout", "wordorder.nn.layers.UNKNOWN", 2),
        ("san-learned", "wordorder.nn.layers.LearnedPositions.__init__.__defaults__", (4,)),
    ],
)
def test_a_change_to_dropout_or_positions_is_noticed(tmp_path, monkeypatch, name, target, changed):
    monkeypatch.setattr(target, changed)
    assert losses(tmp_path, name) != pytest.approx(LOSSES[REVISION][name], rel=2e-4)


def test_a_key_follows_the_values_that_are_used_and_not_the_defaults():
    def key(**settings):
        return training_key({"architecture": {"width": 8}, "training": settings}, ["data"])

    assert key() == key(warmup=0.1) != key(warmup=0.2)
    assert key(clip=1) == key(clip=1.0)
    # This is what 4ac2d93 gave.
    assert key(clip=1, warmup=0.1) == "37275cd0bb67b237"


def test_renaming_a_variable_in_an_encoder_changes_no_key(tmp_path):
    library = shutil.copytree(LIBRARY, tmp_path / "wordorder")
    source = library / "nn/encoders/san.py"
    source.write_text(source.read_text().replace("states", "hidden"))
    assert "hidden" in source.read_text()
    script = "from wordorder.components import ENCODERS as E; print(E.find('san').version)"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == ENCODERS.find("san").version == "a90a9248ec008275"
