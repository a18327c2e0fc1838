"""What the jobs will run on, as far as that shows without loading torch."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import metadata

from wordorder.cli.terminal.words import count
from wordorder.util.gpus import shortage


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

    @property
    def shortage(self) -> str | None:
        return None if self.executor else shortage(self.gpus_asked, len(self.gpus))

    def describe(self) -> str:
        if self.executor:
            gpus = count(self.gpus_asked, "GPU") if self.gpus_asked else "no GPU"
            return (
                f"{self.executor}, {count(self.cores, 'job')} at a time; a training asks for {gpus}"
            )
        cards = ", ".join(f"{number} × {name}" for name, number in Counter(self.gpus).items())
        unusable = ", but torch is built for the CPU alone" if cards and self.cpu_torch else ""
        return f"{count(self.cores, 'CPU core')}; this machine shows {cards or 'no GPU'}{unusable}"


def torch_is_for_cpu() -> bool:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version("torch").endswith("+cpu")
    return False
