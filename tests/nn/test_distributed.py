import logging
import multiprocessing
import os
import re
import subprocess
import sys
import threading
from functools import partial

import pytest
import torch

from failing_ranks import fail_in_the_second
from toys import CPU, fit_job, train_each, write_copies
from wordorder.errors import UserError
from wordorder.nn.train import ranks
from wordorder.nn.train.ranks import run_distributed

PLAN = {"steps": 12, "learning_rate": 0.003, "validate_every": 3, "batch_unit": "sentences"}


# Each process takes half of each batch, or else every other batch.
BATCHES = [{"batch_size": 8}, {"batch_size": 4, "accumulate": 4}]


def test_two_processes_give_the_loss_curve_of_one_with_twice_the_batch(tmp_path):
    # With 41 examples, an epoch's last batch leaves one of the two processes nothing to do.
    data = write_copies(tmp_path / "data", count=41)
    jobs = [fit_job(data, data, tmp_path, **PLAN | batch) for batch in BATCHES]
    by_one = run_distributed(partial(train_each, jobs, tmp_path / "one"), [CPU])
    by_two = run_distributed(partial(train_each, jobs, tmp_path / "two"), [CPU, CPU])
    assert not torch.distributed.is_initialized()
    for alone, pair in zip(by_one, by_two, strict=True):
        assert alone[-1]["dev_loss"] < alone[0]["dev_loss"]
        for key in ("loss", "dev_loss", "tokens"):
            expected = [row[key] for row in alone]
            assert [row[key] for row in pair] == pytest.approx(expected, rel=1e-4)


def test_the_second_processs_error_is_raised_in_the_first():
    with pytest.raises(UserError, match=r"^The GPU ran out of memory\.$"):
        run_distributed(
            partial(fail_in_the_second, UserError("The GPU ran out of memory.")), [CPU] * 2
        )
    assert not torch.distributed.is_initialized()


def test_a_first_process_that_waits_for_ever_logs_the_error_and_ends(monkeypatch, caplog):
    """As it does under NCCL."""
    ended = threading.Event()

    def stuck(*_):
        assert ended.wait(120)
        raise SystemExit

    monkeypatch.setattr(torch.distributed, "barrier", stuck)
    monkeypatch.setattr(ranks, "SECONDS_TO_NOTICE", 0)
    monkeypatch.setattr(os, "_exit", lambda status: status == 1 and ended.set())
    monkeypatch.setattr(logging.getLogger("wordorder"), "propagate", True)
    with pytest.raises(SystemExit):
        run_distributed(partial(fail_in_the_second, KeyError("lost")), [CPU] * 2)
    assert "Process 1 failed" in caplog.text
    assert "in fail_in_the_second\n    raise error\nKeyError: 'lost'" in caplog.text


@pytest.mark.parametrize(
    ("ending", "words"), [("kill -9 $$", "was killed"), ("exit 3", "status 3")]
)
def test_a_process_that_dies_without_a_word_is_named(tmp_path, ending, words):
    context = multiprocessing.get_context("fork")
    others = [
        context.Process(target=os.execvp, args=("sh", ["sh", "-c", end])) for end in (":", ending)
    ]
    for process in others:
        process.start()
    assert re.match(f"Process 2 .*{words}", str(ranks._first_failure(others, tmp_path)))


@pytest.mark.gpu(2)
def test_two_gpus_give_the_loss_curve_of_one_and_report_a_failure(tmp_path):
    cards = [torch.device("cuda", index) for index in range(2)]
    data = write_copies(tmp_path / "data", count=41)
    jobs = [fit_job(data, data, tmp_path, **PLAN | BATCHES[0])]
    (alone,) = run_distributed(partial(train_each, jobs, tmp_path / "one"), cards[:1])
    (pair,) = run_distributed(partial(train_each, jobs, tmp_path / "two"), cards)
    expected = [row["dev_loss"] for row in alone]
    assert [row["dev_loss"] for row in pair] == pytest.approx(expected, rel=0.03)
    # In a process of its own, which the failure ends.
    code = "from failing_ranks import fail_on_two_gpus; fail_on_two_gpus()"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    run = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, timeout=120
    )
    assert run.returncode == 1
    assert b"KeyError: 'lost'" in run.stderr
