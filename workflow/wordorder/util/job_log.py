"""Where a job's messages go: to its log file, and to the console."""

import logging
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path

import wordorder
from wordorder.errors import UserError

_SAME_NAME = "fugashi matplotlib numba numpy sacrebleu sacremoses snakemake torch transformers"
_PACKAGES = {name: name for name in _SAME_NAME.split()} | {
    "indicnlp": "indic-nlp-library",
    "subword_nmt": "subword-nmt",
    "thot": "sil-thot",
    "unidic_lite": "unidic-lite",
}


@contextmanager
def logging_to(log: Path, rule: str) -> Iterator[None]:
    """Log a job's work. If it fails, say why, and exit."""
    logger = logging.getLogger("wordorder")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    to_file, to_console = logging.FileHandler(log, "w", "utf-8"), logging.StreamHandler()
    to_file.setFormatter(logging.Formatter("{asctime} {levelname} {message}", style="{"))
    name = {"job": f"{rule} {log.stem}"}
    to_console.setFormatter(logging.Formatter("[{job}] {message}", style="{", defaults=name))
    logger.addHandler(to_file)
    logger.addHandler(to_console)
    try:
        yield
    except (UserError, OSError) as error:
        logger.error("%s", error)
        sys.exit(1)
    except Exception:
        logger.exception("This looks like a fault in wordorder, not in your input:")
        sys.exit(1)
    logger.removeHandler(to_console)
    logger.info("Ran with: %s", ", ".join(_versions()))


def _versions() -> Iterator[str]:
    """Name the packages that this job has loaded, for the report."""
    yield f"wordorder {wordorder.__version__}"
    yield f"Python {platform.python_version()}"
    for module in sorted(_PACKAGES.keys() & sys.modules.keys()):
        # Under conda, Snakemake itself may be importable without being installed.
        with suppress(metadata.PackageNotFoundError):
            yield f"{_PACKAGES[module]} {metadata.version(_PACKAGES[module])}"
