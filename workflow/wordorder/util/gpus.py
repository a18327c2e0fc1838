"""Which GPUs a machine shows, and how many a job has asked for, all without loading torch."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

ON_CLUSTER = "WORDORDER_ON_CLUSTER"
"""Set in the environment of a job that a cluster's scheduler started."""
REQUEST = ContextVar[tuple[int, int] | None]("request", default=None)
"""The GPUs that a study's job has asked of a cluster, and of this machine. None outside a job."""


@contextmanager
def requesting(gpu: int, local_gpus: int) -> Iterator[None]:
    token = REQUEST.set((gpu, local_gpus))
    try:
        yield
    finally:
        REQUEST.reset(token)


def visible_gpus() -> list[str]:
    """Name the GPUs that NVIDIA's driver lists, except those that the environment hides."""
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
    """Return a warning for a local run whose trainings ask for more GPUs than there are."""
    if shown >= asked:
        return None
    if shown:
        return f"`resources.gpus` is {asked}, but this machine shows only {shown}."
    return (
        f"`resources.gpus` is {asked}, but nvidia-smi shows no GPU here. On the CPU, networks of "
        "size medium or base take days or weeks. Use a machine with a GPU, a cluster's --profile "
        "or a smaller size. To go on without this warning, set `resources: {gpus: 0}`."
    )
