from functools import partial

import pytest
import torch

from toys import CPU, fit_job, train_each, write_copies
from wordorder.nn.train.distributed import run_distributed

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
