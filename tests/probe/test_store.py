import errno
import logging
import random
from functools import partial

import numpy as np
import pytest
import torch

from toys import CPU, fit_job, plan, shape
from wordorder.nn.batches import load_batch
from wordorder.nn.dataset import Examples, write_examples
from wordorder.nn.train.capture import CapturedUpdater
from wordorder.nn.train.fitting import train_on
from wordorder.nn.train.ranks import run_distributed
from wordorder.nn.train.trainer import Trainer, make_trainer
from wordorder.nn.train.updates import Updater
from wordorder.probe import detector
from wordorder.probe.detector import OwnReader, Probe

# An epoch has 5 steps.
PLAN = {"steps": 15, "validate_every": 5, "batch_size": 10, "batch_unit": "sentences"}
PLAN |= {"learning_rate": 0.01}
TRAIN, DEV = 47, 13


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Instances in which some words have several pieces."""
    folder, rng = tmp_path_factory.mktemp("instances"), random.Random(0)

    def instance(_):
        ids = [rng.randint(4, 11) for _ in range(rng.randint(4, 9))]
        starts = [0, *sorted(rng.sample(range(1, len(ids)), rng.randint(1, 3)))]
        firsts = [ids[start] for start in starts]
        places = {"target": [np.argmax(firsts)], "original": [np.argmin(firsts)]}
        return {"source": ids, "starts": starts, **places}

    for name, count in ("train", TRAIN), ("dev", DEV):
        write_examples(folder / name, instance, range(count))
    return folder / "train", folder / "dev"


def probe_of(encoder, dropout=0.0):
    torch.manual_seed(0)
    reader = OwnReader(shape(layers=1, encoder=encoder), 12)
    return Probe(reader, True, dropout, causal="causal" in encoder)


def train(data, folder, dropout=0.0, **changes):
    """Return the validations' losses, and the number of sentences that the encoder read."""
    probe, read = probe_of("san", dropout), []
    probe.reader.register_forward_pre_hook(lambda _, inputs: read.append(len(inputs[0])))
    sets = map(Examples, data)
    history = make_trainer(probe, *sets, plan(**PLAN | changes), folder / "checkpoint").run()
    return losses(history), sum(read)


def losses(history):
    return [row[key] for row in history for key in ("loss", "dev_loss")]


@pytest.mark.parametrize("encoder", ["san", "san-causal"])
@pytest.mark.parametrize("in_memory", [False, True])
def test_kept_states_give_what_the_encoder_does(data, tmp_path, monkeypatch, encoder, in_memory):
    monkeypatch.setitem(detector._PIECES_AT_ONCE, "cpu", 40)
    if in_memory:  # as on a GPU
        monkeypatch.setattr(detector, "_on_disk", lambda b, s, _: detector._in_memory(b, s, CPU))
    probe, plain = probe_of(encoder), list(map(Examples, data))
    for theirs, ours in zip(
        plain, probe.before_training(*plain, plan(**PLAN), tmp_path), strict=True
    ):
        indices = np.random.default_rng(0).permutation(len(ours))
        batch = load_batch(ours, indices, CPU)
        batch["source"].zero_()
        expected = probe.locate(load_batch(theirs, indices, CPU))
        torch.testing.assert_close(probe.locate(batch), expected, atol=0.01, rtol=0)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("changes", "read"),
    [
        ({}, TRAIN + DEV),
        ({"steps": 3, "accumulate": 2}, TRAIN + DEV),
        ({"steps": 2, "validate_every": 1, "batch_size": 1}, 2 + DEV),
    ],
)
def test_the_encoder_reads_each_instance_once_and_only_those_in_use(data, tmp_path, changes, read):
    assert train(data, tmp_path, **changes)[1] == read
    assert train(data, tmp_path, **changes)[1] == 0


def test_what_does_not_fit_is_computed_each_time_to_the_same_effect(
    data, tmp_path, monkeypatch, caplog
):
    caplog.set_level(logging.INFO)
    expected, _ = train(data, tmp_path / "all")
    dev_bytes = 2 * 2 * shape().width * int(Examples(data[1]).lengths["starts"].sum())
    for room, dev_reads in (dev_bytes, 1), (dev_bytes - 1, 3):
        monkeypatch.setattr(detector, "MAX_BYTES", room)
        found, read = train(data, tmp_path / str(room))
        assert read == 3 * TRAIN + dev_reads * DEV
        assert found == pytest.approx(expected, rel=1e-3)
    assert "computed each time" in caplog.text


def test_a_disk_that_fills_up_only_warns(data, tmp_path, monkeypatch, caplog):
    def fill_up(blocks, *_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(detector, "_on_disk", fill_up)
    assert train(data, tmp_path)[1] == 3 * (TRAIN + DEV)
    assert "No space left" in caplog.text


@pytest.mark.parametrize("average", [1, 2])
def test_a_resumed_training_equals_an_undisturbed_one(data, tmp_path, monkeypatch, average):
    update = Updater.update

    def interrupted(self, step, batches):
        if step == 13:
            raise KeyboardInterrupt
        update(self, step, batches)

    run = partial(train, data, dropout=0.2, average=average)
    with monkeypatch.context() as first, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        first.setattr(Updater, "update", interrupted)
        run(tmp_path / "parts")
    assert [path.name for path in (tmp_path / "parts").iterdir()] == ["checkpoint"]
    assert run(tmp_path / "parts") == run(tmp_path / "whole")
    parts, whole = (torch.load(tmp_path / n / "checkpoint")["weights"] for n in ("parts", "whole"))
    torch.testing.assert_close(parts, whole, atol=0, rtol=0)


def test_replayed_fixed_shapes_read_the_kept_states(data, tmp_path):
    class Rehearsal:
        def warm_up(self, action):
            action()

        def record(self, action):
            return action

    schedule, curves = plan(**PLAN), []
    for make in Updater, partial(CapturedUpdater, recorder=Rehearsal(), backend=None):
        probe, sets = probe_of("san-causal"), list(map(Examples, data))
        if make is not Updater:
            sets = probe.before_training(*sets, schedule, tmp_path)
            probe.reader.forward = None
        updater = make(probe, sets[0], schedule, 2)
        curves.append(losses(Trainer(updater, sets[1], tmp_path / str(len(curves))).run()))
    assert curves[1] == pytest.approx(curves[0], rel=1e-3)


def test_two_processes_give_the_loss_curve_of_one(data, tmp_path):
    build = partial(Probe, probe_of("san").reader, True, 0.0)
    work = partial(train_on, build, fit_job(*data, tmp_path, **PLAN))
    one, two = (run_distributed(partial(work, tmp_path / str(n)), [CPU] * n)[1] for n in (1, 2))
    assert losses(two) == pytest.approx(losses(one), rel=1e-3)
    assert [row["dev_accuracy_1"] for row in two] == [row["dev_accuracy_1"] for row in one]
