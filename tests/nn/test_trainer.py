import errno
import logging
import threading

import pytest
import torch

from toys import fit_job, plan, shape, write_copies
from wordorder.config import training_key
from wordorder.errors import UserError
from wordorder.nn.dataset import Examples
from wordorder.nn.device import first_free_lock
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.train import trainer
from wordorder.nn.train.checkpoints import load_progress
from wordorder.nn.train.fitting import fit
from wordorder.nn.train.trainer import Trainer, bests
from wordorder.nn.train.updates import Updater
from wordorder.util.files import read_json, read_table

PLAN = {"steps": 20, "batch_size": 40, "learning_rate": 0.01, "validate_every": 5}


class Killed(BaseException):
    pass


@pytest.fixture
def data(tmp_path):
    return Examples(write_copies(tmp_path / "data"))


def build(dropout=0.2):
    return Seq2Seq(shape(layers=1, dropout=dropout, attention_dropout=dropout), [12])


def train(data, checkpoint, hook=None, dropout=0.2, **changes):
    torch.manual_seed(0)
    model = build(dropout)
    run = Trainer(Updater(model, data, plan(**PLAN | changes)), data, checkpoint)
    if hook:
        model.register_forward_hook(lambda _, __, sums: hook(run.progress.step, sums))
    history = run.run()
    return torch.nn.utils.parameters_to_vector(model.parameters()), history


def kill_at(step):
    def hook(now, _):
        if now == step:
            raise Killed

    return hook


@pytest.mark.parametrize(
    "changes", [{}, {"accumulate": 2, "average": 3, "clip": 0.5}, {"optimizer": "muon"}]
)
@pytest.mark.parametrize("step", [11, 14])
def test_a_resumed_training_equals_an_undisturbed_one(data, tmp_path, monkeypatch, step, changes):
    monkeypatch.setattr(trainer, "SECONDS_BETWEEN_CHECKPOINTS", -1)
    expected, their_history = train(data, tmp_path / "whole", **changes)
    with pytest.raises(Killed):
        train(data, tmp_path / "parts", kill_at(step), **changes)
    assert load_progress(tmp_path / "parts").step == step - 1
    weights, history = train(data, tmp_path / "parts", **changes)
    assert torch.equal(weights, expected)
    assert [row | {"seconds": 0} for row in history] == [
        row | {"seconds": 0} for row in their_history
    ]


def test_accumulating_two_halves_equals_one_batch(data, tmp_path):
    common = {"dropout": 0.0, "batch_unit": "sentences", "steps": 5}
    _, whole = train(data, tmp_path / "a", batch_size=40, **common)
    _, halves = train(data, tmp_path / "b", batch_size=20, accumulate=2, **common)
    assert halves[-1]["loss"] == pytest.approx(whole[-1]["loss"], rel=1e-4)
    assert halves[-1]["dev_loss"] == pytest.approx(whole[-1]["dev_loss"], rel=1e-4)


def test_the_best_checkpoint_is_kept_and_patience_stops_the_rest(data, tmp_path):
    def worse_after_ten(step, sums):
        return sums if step <= 10 or sums["loss"].requires_grad else {"loss": sums["loss"] + 1000}

    weights, history = train(
        data, tmp_path / "a", worse_after_ten, steps=99, patience=2, schedule="constant", warmup=1
    )
    at_ten, _ = train(data, tmp_path / "b", steps=10, schedule="constant", warmup=1)
    assert [row["step"] for row in history] == [5, 10, 15, 20]
    assert torch.equal(weights, at_ten)


def test_averaging_takes_the_mean_of_the_last_validations(data, tmp_path):
    common = {"schedule": "constant", "warmup": 1}
    mean, _ = train(data, tmp_path / "a", steps=15, average=2, **common)
    ends = [
        train(data, tmp_path / f"{n}", steps=n, validate_every=n, **common)[0] for n in (10, 15)
    ]
    torch.testing.assert_close(mean, sum(ends) / 2)


class Parts(torch.nn.Module):
    """Two parts, whose accuracies peak at steps 5 and 20, and their mean at step 10."""

    CURVES = ([9, 8, 1, 1, 1, 1, 1, 1], [1, 3, 2, 4, 4, 1, 1, 1])

    def __init__(self):
        super().__init__()
        self.weights = torch.nn.Parameter(torch.tensor([1.0, 2.0]))
        self.validated, self.step = {}, None

    def forward(self, batch):
        rows = torch.ones(len(batch["source"]))
        sums = {"loss": rows * self.weights.square().sum()}
        if not self.training:
            self.validated[self.step()] = self.weights.tolist()
            a, b = (rows * curve[self.step() // 5 - 1] for curve in self.CURVES)
            sums |= {"accuracy": (a + b) / 2, "accuracy_a": a, "accuracy_b": b}
        return sums


@pytest.mark.parametrize(("average", "steps"), [(1, [20]), (3, [10, 15, 20])])
def test_each_part_keeps_its_own_best_and_patience_waits_for_all(data, tmp_path, average, steps):
    model, settings = Parts(), PLAN | {"steps": 40, "patience": 2, "average": average}
    run = Trainer(Updater(model, data, plan(**settings)), data, tmp_path / "a")
    model.step = lambda: run.progress.step
    assert run.run()[-1]["step"] == 30
    second = sum(model.validated[step][1] for step in steps) / len(steps)
    assert model.weights.tolist() == pytest.approx([model.validated[5][0], second])


def test_a_checkpoint_of_format_1_goes_on_with_one_best_step_for_all_parts(data, tmp_path):
    model, path = Parts(), tmp_path / "a"

    def trainer(steps):
        run = Trainer(Updater(model, data, plan(**PLAN | {"steps": steps})), data, path)
        model.step = lambda: run.progress.step
        return run

    early = trainer(5)
    early.run()
    weights = {"weights": model.weights.detach().clone()}
    history = [{k: v for k, v in early.progress.history[0].items() if "accuracy_" not in k}]
    state = {"step": 5, "weights": weights, "kept": [weights], "history": history}
    torch.save({"format": 1, "optimiser": early.updater.optimiser.state_dict(), **state}, path)
    trainer(40).run()
    assert model.weights.tolist() == model.validated[10]
    assert [best.step for best in bests(load_progress(path).history)] == [10]


def test_a_nan_loss_fails_and_spares_the_last_checkpoint(data, tmp_path):
    def spoil(step, sums):
        return {"loss": sums["loss"] * torch.nan} if step == 12 else sums

    with pytest.raises(UserError, match=r"NaN.*learning_rate"):
        train(data, tmp_path / "a", spoil)
    progress = load_progress(tmp_path / "a")
    assert progress.step == 10
    assert all(weights.isfinite().all() for weights in progress.weights.values())


def test_a_full_disk_fails_and_spares_the_last_checkpoint(data, tmp_path, monkeypatch):
    def fill_up(_, file):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    def hook(step, _):
        if step == 12:
            monkeypatch.setattr(torch, "save", fill_up)

    with pytest.raises(UserError, match="No space left"):
        train(data, tmp_path / "run" / "a", hook)
    assert load_progress(tmp_path / "run" / "a").step == 10
    assert [path.name for path in (tmp_path / "run").iterdir()] == ["a"]


def test_progress_shows_the_speed_and_the_time_left(data, tmp_path, caplog):
    with caplog.at_level(logging.INFO):
        train(data, tmp_path / "a")
    assert any("step 5/20" in m and "tokens/s" in m and "left" in m for m in caplog.messages)


@pytest.mark.parametrize(
    ("schedule", "factors"),
    [("inverse-sqrt", [0.25, 1, 0.5]), ("constant", [0.25, 1, 1]), ("linear", [0.25, 1, 1 / 13])],
)
@pytest.mark.parametrize("warmup", [4, 0.25])
def test_schedules(schedule, factors, warmup):
    rates = plan(steps=16, batch_size=1, learning_rate=2.0, warmup=warmup, schedule=schedule)
    assert [rates.rate(step) / 2 for step in (1, 4, 16)] == pytest.approx(factors)


def test_only_other_data_settings_or_a_revision_train_again(tmp_path, monkeypatch):
    loops, loop = [], Trainer._loop
    monkeypatch.setattr(Trainer, "_loop", lambda self: loops.append(loop(self)))

    def trains(data_seed=0, **changes):
        before, data = len(loops), write_copies(tmp_path / "data", data_seed)
        job = fit_job(data, data, tmp_path / "model", **PLAN | {"steps": 5} | changes)
        fit(build, job, {}, [], {})
        return len(loops) > before, (tmp_path / "model" / "weights.safetensors").read_bytes()

    trained, first = trains()
    assert trained
    assert trains() == trains(clip=0.0) == (False, first)
    assert trains(seed=2)[1] != first
    assert trains(data_seed=1)[0]
    with monkeypatch.context() as later:
        later.setattr(training_key, "REVISION", training_key.REVISION + 1)
        assert trains() == (True, first)
    assert trains() == (False, first)
    assert read_json(tmp_path / "model" / "model.json")["best_step"] == 5
    assert read_table(tmp_path / "model" / "training.tsv")[0]["step"] == "5"


@pytest.mark.parametrize(
    "damage",
    [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b[:9000] + bytes(4000) + b[13000:]],
    ids=["cut short", "empty", "a hole"],
)
def test_a_damaged_checkpoint_gives_a_warning_and_a_fresh_start(data, tmp_path, caplog, damage):
    expected, _ = train(data, tmp_path / "a")
    (tmp_path / "a").write_bytes(damage((tmp_path / "a").read_bytes()))
    assert torch.equal(train(data, tmp_path / "a")[0], expected)
    assert f"{tmp_path / 'a'} is cut short or damaged" in caplog.text


def test_two_jobs_take_one_gpu_each_and_a_third_waits(tmp_path):
    locks, taken = [tmp_path / "gpu0", tmp_path / "gpu1"], []

    def third():
        with first_free_lock(locks) as index:
            taken.append(index)

    waiting = threading.Thread(target=third)
    with first_free_lock(locks) as first:
        with first_free_lock(locks) as second:
            waiting.start()
            waiting.join(0.3)
            assert (first, second, taken) == (0, 1, [])
        waiting.join()
    assert taken == [1]
