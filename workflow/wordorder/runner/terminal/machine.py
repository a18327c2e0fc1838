"""What the jobs will run on, as far as that shows without loading torch."""

import argparse
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import metadata

from wordorder.runner.terminal.words import count
from wordorder.util.gpus import visible_gpus
from wordorder.util.parallel import available_cores


@dataclass(frozen=True)
class Machine:
    cores: int
    """On a cluster, the number of jobs at a time."""
    gpus: list[str] = field(default_factory=list)
    cpu_torch: bool = False
    """Whether the installed torch was built without CUDA."""
    executor: str | None = None
    """None for this machine."""

    def describe(self, gpus_asked: int) -> str:
        if self.executor:
            gpus = count(gpus_asked, "GPU") if gpus_asked else "no GPU"
            jobs = count(self.cores, "job")
            return f"{self.executor}, {jobs} at a time; a training asks for {gpus}"
        gpus = ", ".join(f"{number} × {name}" for name, number in Counter(self.gpus).items())
        unusable = ", but torch is built for the CPU alone" if gpus and self.cpu_torch else ""
        return f"{count(self.cores, 'CPU core')}; this machine shows {gpus or 'no GPU'}{unusable}"


def machine_for(options: argparse.Namespace) -> Machine:
    """Read Snakemake's parsed options. Under conda, the jobs have a torch of their own."""
    if options.executor not in (None, "local", "dryrun"):
        return Machine(options.jobs or 1, executor=options.executor)
    cpu_torch = False
    with suppress(metadata.PackageNotFoundError):
        own_torch = not options.software_deployment_method
        cpu_torch = own_torch and metadata.version("torch").endswith("+cpu")
    return Machine(min(options.cores or 1, available_cores()), visible_gpus(), cpu_torch)
