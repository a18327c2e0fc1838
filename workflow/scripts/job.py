"""What every script shares: a typed view of its rule, its log and its threads."""

import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from wordorder.components import blaming_components
from wordorder.config.typed import structure
from wordorder.util.files import remove_leftovers
from wordorder.util.gpus import claiming
from wordorder.util.job_log import logging_to
from wordorder.util.parallel import available_cores

Value = TypeVar("Value")

# Imports make objects that last, and collecting among them takes much of a short job's time.
gc.disable()


class Job:
    """A rule's files and settings, each by its name and with its type."""

    def __init__(self, snakemake: Any) -> None:
        self._snakemake = snakemake
        self.threads: int = snakemake.threads

    def input(self, name: str) -> Path:
        return Path(self._snakemake.input[name])

    def optional_input(self, name: str) -> Path | None:
        return next(iter(self.inputs(name)), None)

    def inputs(self, name: str) -> list[Path]:
        return _paths(self._snakemake.input.get(name, []))

    def sets(self, name: str) -> dict[str, Path]:
        """Return a list of inputs under the names that the setting `sets` gives them."""
        return dict(zip(self.setting("sets", list[str]), self.inputs(name), strict=True))

    def output(self, name: str) -> Path:
        return Path(self._snakemake.output[name])

    def outputs(self, name: str) -> list[Path]:
        return _paths(self._snakemake.output[name])

    def setting(self, name: str, kind: type[Value]) -> Value:
        return structure(kind, self._snakemake.params.settings[name])

    # The rest are no settings, since changing them should rerun nothing.

    @property
    def gpus(self) -> int:
        return self._snakemake.resources.gpu

    @property
    def cuda_graphs(self) -> bool:
        return bool(self._snakemake.resources.cuda_graphs)

    @property
    def mirror(self) -> str | None:
        return self._snakemake.config.get("mirror") or os.environ.get("WORDORDER_MIRROR")


def _paths(files: Any) -> list[Path]:
    return [Path(files)] if isinstance(files, str) else list(map(Path, files))


def run_job(main: Callable[[Job], None]) -> None:
    """Run the decorated function as the rule's job, unless its script is merely being imported."""
    gc.freeze()
    gc.enable()
    if main.__module__ != "__main__":
        return
    snakemake = main.__globals__["snakemake"]
    if "torch" in sys.modules:
        # Threads beyond the real cores only wait for each other.
        sys.modules["torch"].set_num_threads(min(snakemake.threads, available_cores()))
    claim = claiming(snakemake.resources.get("gpu", 0), snakemake.resources.get("local_gpus", 0))
    with logging_to(Path(snakemake.log[0]), snakemake.rule), blaming_components(), claim:
        for output in snakemake.output:
            remove_leftovers(output)
        main(Job(snakemake))
    gc.freeze()
