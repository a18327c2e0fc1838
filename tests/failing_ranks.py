"""Work that fails in a process group. The processes import it by this module's name."""

import os
import signal
import time
from functools import partial

import torch

from wordorder.nn.train.ranks import run_distributed


def fail_in_the_second(error, device):
    torch.distributed.all_reduce(torch.ones(1, device=device))
    if torch.distributed.get_rank() == 1:
        raise error
    time.sleep(120)  # As under NCCL, the first process does not notice.


def die_in_the_second(device):
    if torch.distributed.get_rank() == 1:
        os.kill(os.getpid(), signal.SIGKILL)
    time.sleep(120)


def fail_on_two_gpus():
    cards = [torch.device("cuda", index) for index in range(2)]
    run_distributed(partial(fail_in_the_second, KeyError("lost")), cards)
