"""What every script shares: its log, its threads, and how it reports a user's error."""

import logging
import os
import platform
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import wordorder
from wordorder.errors import UserError
from wordorder.parallel import available_cores

Job = Any
"""Snakemake's object, with the rule's `input`, `output`, `params`, `wildcards` and `threads`."""

_SAME_NAME = "fugashi matplotlib numba numpy sacrebleu sacremoses snakemake torch transformers"
_PACKAGES = {name: name for name in _SAME_NAME.split()} | {
    "indicnlp": "indic-nlp-library",
    "subword_nmt": "subword-nmt",
    "thot": "sil-thot",
    "unidic_lite": "unidic-lite",
}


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
        for output in map(Path, snakemake.output):
            _remove_leftovers(output)
        main(snakemake)
    except (UserError, OSError) as error:
        logger.error("%s", error)
        sys.exit(1)
    except Exception:
        logger.exception("This looks like a fault in wordorder, not in your input:")
        sys.exit(1)
    logger.removeHandler(to_console)
    logger.info("Ran with: %s", ", ".join(_versions()))


def _remove_leftovers(output: Path) -> None:
    """Remove what a killed job had written under a temporary name."""
    for path in output.parent.glob(".part*"):
        if path.name.split(".", 2)[-1] == output.name:
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _versions() -> Iterator[str]:
    """Name the packages that this job has loaded, for the report."""
    yield f"wordorder {wordorder.__version__}"
    yield f"Python {platform.python_version()}"
    for module in sorted(_PACKAGES.keys() & sys.modules.keys()):
        # Under conda, Snakemake itself may be importable without being installed.
        with suppress(metadata.PackageNotFoundError):
            yield f"{_PACKAGES[module]} {metadata.version(_PACKAGES[module])}"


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
