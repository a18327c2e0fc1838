"""Which GPUs a machine shows, and what a job may do with them, all without loading torch."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto

ON_CLUSTER = "WORDORDER_ON_CLUSTER"
"""Set in the environment of a job that a cluster's scheduler started."""


class Claim(Enum):
    """A job's claim to a GPU."""

    NONE = auto()
    """It is too small to be worth one."""
    IF_USABLE = auto()
    """It asked a cluster for none, so those of its node may well be out of bounds."""
    IF_PRESENT = auto()
    ALLOCATED = auto()


CLAIM = ContextVar[Claim | None]("claim", default=None)
"""None outside a study's job."""


@contextmanager
def claiming(gpu: int, local_gpus: int) -> Iterator[None]:
    """Set the claim of a job that has these two of Snakemake's resources."""
    if not gpu and not local_gpus:
        claim = Claim.NONE
    elif ON_CLUSTER in os.environ:
        claim = Claim.ALLOCATED if gpu else Claim.IF_USABLE
    else:
        claim = Claim.IF_PRESENT
    token = CLAIM.set(claim)
    try:
        yield
    finally:
        CLAIM.reset(token)


def visible_gpus() -> list[str]:
    """Name the GPUs that NVIDIA's driver lists, less those that the environment hides."""
    command = ["nvidia-smi", "--query-gpu=index,uuid,name", "--format=csv,noheader"]
    try:
        listing = subprocess.run(command, capture_output=True, text=True, timeout=10, check=True)
    except (OSError, subprocess.SubprocessError):
        return []
    gpus = [line.split(", ", 2) for line in listing.stdout.splitlines() if line.count(", ") > 1]
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return [name for _, _, name in gpus]
    names = []
    for chosen in map(str.strip, visible.split(",")):
        if chosen.startswith("MIG-"):
            names.append("part of a GPU")
        by_uuid = chosen.startswith("GPU-")
        names += [n for i, uuid, n in gpus if chosen == i or (by_uuid and uuid.startswith(chosen))]
    return names


def shortage(asked: int, shown: int) -> str | None:
    """Word the warning for a local run whose trainings ask for more GPUs than there are."""
    if shown >= asked:
        return None
    if shown:
        return f"`resources.gpus` is {asked}, but this machine shows only {shown}."
    return (
        f"`resources.gpus` is {asked}, but nvidia-smi shows no GPU here. On the CPU, networks of "
        "size medium or base take days or weeks. Use a machine with a GPU, a cluster's --profile "
        "or a smaller size. To go on without this warning, set `resources: {gpus: 0}`."
    )
