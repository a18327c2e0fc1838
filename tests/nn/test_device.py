"""Where a job runs, and what it says when it cannot."""

import logging
import os
import re
from types import SimpleNamespace

import pytest
import torch

from toys import CPU, fit_job, plan, write_copies
from wordorder.errors import UserError
from wordorder.nn.device import own_device
from wordorder.nn.train.fitting import fit, smaller_batches
from wordorder.util.gpus import ON_CLUSTER, requesting

PLAN = {"steps": 1, "learning_rate": 0.1}


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.fixture(autouse=True)
def logged(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("wordorder"), "propagate", True)
    caplog.set_level(logging.INFO, "wordorder")


def test_tests_and_their_jobs_see_no_gpu():
    assert os.environ["CUDA_VISIBLE_DEVICES"] == ""


@pytest.mark.parametrize(
    ("cluster", "card", "gpu", "local_gpus", "stops"),
    [
        (False, False, 1, 1, False),  # the run has warned at its start
        (False, True, 1, 1, True),
        (False, True, 0, 1, True),
        (False, True, 0, 0, False),  # a brief training
        (True, False, 1, 1, True),
        (True, True, 0, 1, False),  # the card may be another job's
    ],
)
def test_a_job_stops_if_its_card_is_unusable_and_otherwise_logs_the_cpu(
    request, monkeypatch, caplog, cluster, card, gpu, local_gpus, stops
):
    monkeypatch.setattr(torch.cuda, "init", raising(RuntimeError("The driver is too old.\nMore.")))
    if card:
        request.getfixturevalue("two_cards")
    if cluster:
        monkeypatch.setenv(ON_CLUSTER, "1")
    with requesting(gpu, local_gpus):
        if stops:
            with (
                pytest.raises(UserError, match=r"it: The driver is too old\.\nInstall"),
                own_device(),
            ):
                pass
        else:
            with own_device() as device:
                assert (device, caplog.messages) == (CPU, ["Device: cpu, in fp32"])


def test_this_torch_gives_its_own_reason(two_cards):
    with pytest.raises(UserError, match=re.escape(f"torch {torch.__version__}")), own_device():
        pass


def test_a_brief_job_leaves_a_usable_card_alone(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    with requesting(0, 0), own_device() as device:
        assert device == CPU


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("CUDA error: no kernel image is available", "no kernel image is available\nInstall"),
        ("CUDA error: out of memory", "ran out of memory. See with nvidia-smi"),
    ],
)
def test_a_card_that_runs_no_kernel_stops_the_job(tmp_path, monkeypatch, said, advice):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: SimpleNamespace(uuid="a"))
    monkeypatch.setattr(torch.cuda, "set_device", lambda _: None)
    monkeypatch.setattr(torch, "ones", raising(RuntimeError(said)))
    with pytest.raises(UserError, match=advice), own_device():
        pass


class Greedy(torch.nn.Linear):
    def __init__(self):
        super().__init__(1, 1)

    def forward(self, batch):
        if self.weight.is_cuda:
            self.weight.new_empty(10**13)
        raise torch.OutOfMemoryError("CUDA out of memory.")


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_running_out_of_memory_gives_the_settings_to_change(tmp_path, caplog, device):
    data = write_copies(tmp_path / "data")
    advice = "`batch_size` from 500 to 250 and raise `accumulate` from 1 to 2"
    with pytest.raises(UserError, match=advice):
        fit(Greedy, fit_job(data, data, tmp_path / "model", **PLAN, batch_size=500), {}, [], {})
    assert re.search(rf"Device: {device}.*, in (bf16|fp32)", caplog.text)


@pytest.mark.parametrize(
    ("batch_size", "accumulate", "advice"),
    [(800, 1, "to 200 .* to 4,"), (800, 2, "to 400 .* to 4,"), (1, 2, "a smaller model")],
)
def test_the_advice_halves_what_each_of_two_gpus_holds(batch_size, accumulate, advice):
    settings = plan(**PLAN, batch_size=batch_size, accumulate=accumulate)
    assert re.search(advice, smaller_batches(settings, 2))
