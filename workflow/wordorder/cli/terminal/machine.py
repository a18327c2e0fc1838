"""What the jobs will run on, as far as that shows without loading torch."""

import os
import subprocess
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import metadata

from wordorder.cli.terminal.words import count


@dataclass(frozen=True)
class Machine:
    cores: int
    """On a cluster, the number of jobs at a time."""
    gpus: list[str] = field(default_factory=list)
    cpu_torch: bool = False
    """Whether the installed torch was built without CUDA."""
    executor: str | None = None
    """None for this machine."""
    gpus_asked: int = 0
    """By each training."""

    @property
    def on_gpu(self) -> bool:
        return bool(self.gpus_asked if self.executor else self.gpus and not self.cpu_torch)

    def describe(self) -> str:
        if self.executor:
            gpus = count(self.gpus_asked, "GPU") if self.gpus_asked else "no GPU"
            return (
                f"{self.executor}, {count(self.cores, 'job')} at a time; a training asks for {gpus}"
            )
        cards = ", ".join(f"{number} × {name}" for name, number in Counter(self.gpus).items())
        unusable = ", but torch is built for the CPU alone" if cards and self.cpu_torch else ""
        return f"{count(self.cores, 'CPU core')}; this machine shows {cards or 'no GPU'}{unusable}"


def visible_gpus() -> list[str]:
    """Name the cards that NVIDIA's driver lists, less those that the environment hides."""
    command = ["nvidia-smi", "--query-gpu=index,uuid,name", "--format=csv,noheader"]
    try:
        listing = subprocess.run(command, capture_output=True, text=True, timeout=10, check=True)
    except (OSError, subprocess.SubprocessError):
        return []
    cards = [line.split(", ", 2) for line in listing.stdout.splitlines() if line.count(", ") > 1]
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is None:
        return [name for _, _, name in cards]
    names = []
    for chosen in map(str.strip, visible.split(",")):
        if chosen.startswith("MIG-"):
            names.append("part of a GPU")
        by_uuid = chosen.startswith("GPU-")
        names += [n for i, uuid, n in cards if chosen == i or (by_uuid and uuid.startswith(chosen))]
    return names


def torch_is_for_cpu() -> bool:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version("torch").endswith("+cpu")
    return False
