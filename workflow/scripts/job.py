"""What every script shares: its log, its threads, and how it reports a user's error."""

import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wordorder.errors import UserError
from wordorder.parallel import available_cores

Job = Any
"""Snakemake's object, with the rule's `input`, `output`, `params`, `wildcards` and `threads`."""


def job(main: Callable[[Job], None]) -> None:
    """Run the decorated function as the rule's job, unless its script is merely being imported."""
    if main.__module__ != "__main__":
        return
    snakemake = main.__globals__["snakemake"]
    log = Path(snakemake.log[0])
    logger = logging.getLogger("wordorder")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    to_file, to_console = logging.FileHandler(log, "w", "utf-8"), logging.StreamHandler()
    to_file.setFormatter(logging.Formatter("{asctime} {levelname} {message}", style="{"))
    name = {"job": f"{snakemake.rule} {log.stem}"}
    to_console.setFormatter(logging.Formatter("[{job}] {message}", style="{", defaults=name))
    logger.addHandler(to_file)
    logger.addHandler(to_console)

    if "torch" in sys.modules:
        # Threads beyond the real cores only wait for each other.
        sys.modules["torch"].set_num_threads(min(snakemake.threads, available_cores()))
    try:
        main(snakemake)
    except (UserError, OSError) as error:
        logger.error("%s", error)
        sys.exit(1)
    except Exception:
        logger.exception("This looks like a fault in wordorder, not in your input:")
        sys.exit(1)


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
