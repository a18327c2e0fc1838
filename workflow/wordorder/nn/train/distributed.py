"""How several processes share every update of one model. `ranks` starts them."""

from collections.abc import Sequence

from torch import Tensor, distributed

from wordorder.nn.dataset import Indices


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def size() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def total(tensor: Tensor) -> Tensor:
    """Sum a tensor over the process group, in place."""
    if size() > 1:
        distributed.all_reduce(tensor)
    return tensor


def share(batches: Sequence[Indices]) -> list[tuple[Indices, Indices]]:
    """Return this process's work: batches, each with the examples of it that are ours.

    The process group as a whole does what one process would, so its size changes no setting.
    """
    if len(batches) % size() == 0:
        return [(batch, batch) for batch in batches[rank() :: size()]]
    return [(batch, batch[rank() :: size()]) for batch in batches]
