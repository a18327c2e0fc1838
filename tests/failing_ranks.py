"""Work that fails in a process group. The processes import it by this module's name."""

from functools import partial

import torch

from wordorder.nn.train.ranks import run_distributed


def fail_in_the_second(error, device):
    torch.distributed.all_reduce(torch.ones(1, device=device))
    if torch.distributed.get_rank() == 1:
        raise error
    torch.distributed.barrier()


def fail_on_two_gpus():
    cards = [torch.device("cuda", index) for index in range(2)]
    run_distributed(partial(fail_in_the_second, KeyError("lost")), cards)
