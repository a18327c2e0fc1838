"""What every script shares: its log, its threads, and how it reports a user's error."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wordorder.util.job_log import logging_to
from wordorder.util.parallel import available_cores

Job = Any
"""Snakemake's object, with the rule's `input`, `output`, `params`, `wildcards` and `threads`."""


def job(main: Callable[[Job], None]) -> None:
    """Run the decorated function as the rule's job, unless its script is merely being imported."""
    if main.__module__ != "__main__":
        return
    snakemake = main.__globals__["snakemake"]
    if "torch" in sys.modules:
        # Threads beyond the real cores only wait for each other.
        sys.modules["torch"].set_num_threads(min(snakemake.threads, available_cores()))
    with logging_to(Path(snakemake.log[0]), snakemake.rule):
        for output in map(Path, snakemake.output):
            _remove_leftovers(output)
        main(snakemake)


def _remove_leftovers(output: Path) -> None:
    """Remove what a killed job had written under a temporary name."""
    for path in output.parent.glob(".part*"):
        if path.name.split(".", 2)[-1] == output.name:
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def mirror(snakemake: Job) -> str | None:
    """The mirror is no parameter of a rule, since moving it should rerun nothing."""
    return snakemake.config.get("mirror") or os.environ.get("WORDORDER_MIRROR")


def training(snakemake: Job) -> dict[str, Any]:
    """Return what every training rule has in common, as the arguments of a `Fit`."""
    return {
        "train": snakemake.input.train,
        "dev": snakemake.input.dev,
        "settings": snakemake.params.settings,
        "folder": snakemake.output[0],
        "code": snakemake.params.code,
        "gpus": snakemake.resources.gpu,
        "capture": (snakemake.config.get("resources") or {}).get("cuda_graphs", True),
    }
