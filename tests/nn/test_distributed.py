from functools import partial

import pytest
import torch

from toys import CPU, fit_job, shape, write_copies
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.train.distributed import run_distributed
from wordorder.nn.train.fitting import train_on

PLAN = {"steps": 12, "learning_rate": 0.003, "validate_every": 3, "batch_unit": "sentences"}


@pytest.mark.parametrize(
    "batch",
    [{"batch_size": 8}, {"batch_size": 4, "accumulate": 4}],
    ids=["half of each batch", "every other batch"],
)
def test_two_processes_give_the_loss_curve_of_one_with_twice_the_batch(tmp_path, batch):
    # With 41 examples, an epoch's last batch leaves one of the two processes nothing to do.
    data = write_copies(tmp_path / "data", count=41)
    job, build = (
        fit_job(data, data, tmp_path, **PLAN | batch),
        partial(Seq2Seq, shape(layers=1), [12]),
    )
    _, alone = run_distributed(partial(train_on, build, job, tmp_path / "one"), [CPU])
    _, pair = run_distributed(partial(train_on, build, job, tmp_path / "two"), [CPU, CPU])
    assert not torch.distributed.is_initialized()
    assert alone[-1]["dev_loss"] < alone[0]["dev_loss"]
    for key in ("loss", "dev_loss", "tokens"):
        assert [row[key] for row in pair] == pytest.approx([row[key] for row in alone], rel=1e-4)
