import os
import subprocess
import sys
from functools import partial

import pytest
import torch

from failing_ranks import die_in_the_second, fail_in_the_second
from toys import CPU, fit_job, train_each, write_copies
from wordorder.errors import UserError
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


def test_a_fault_in_one_process_ends_the_others_with_its_traceback():
    with pytest.raises(Exception, match="KeyError: 'lost'"):
        run_distributed(partial(fail_in_the_second, KeyError("lost")), [CPU] * 2)


def test_a_process_that_is_killed_is_explained():
    with pytest.raises(UserError, match="memory ran out"):
        run_distributed(die_in_the_second, [CPU] * 2)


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
