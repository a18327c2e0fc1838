"""Where a job's messages go: to its log file, and to the console. And how to read them back."""

import io
import logging
import os
import platform
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import wordorder
from wordorder.errors import UserError

FOLLOWED = "WORDORDER_LOGS_FOLLOWED"
"""Set in the environment when `wordorder run` reads the logs, so that jobs need not print."""
BUG_NOTICE = "This looks like a bug in wordorder, not an error in your input:"

_ENTRY = re.compile(r"^\d{4}-\d\d-\d\d [\d:,]+ ([A-Z]+) ", re.MULTILINE)
# Control codes, the marks that turn a line's direction, and bytes of a path that were not UTF-8.
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SAME_NAME = "fugashi matplotlib numba numpy sacrebleu sacremoses snakemake torch transformers"
_PACKAGES = {name: name for name in _SAME_NAME.split()} | {"indicnlp": "indic-nlp-library"}
_PACKAGES |= {"subword_nmt": "subword-nmt", "thot": "sil-thot", "unidic_lite": "unidic-lite"}


def printable(text: str) -> str:
    """Escape control characters, which a terminal would act on."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Indent continuation lines, so that `read_log` cannot take them for new entries.
        return printable(super().format(record)).replace("\n", "\n  ")


class _Printed(io.StringIO):
    """Logs what a user's component prints."""

    def write(self, text: str) -> int:
        *lines, rest = (self.getvalue() + text).split("\n")
        for line in lines:
            logging.getLogger("wordorder").info("%s", line)
        super().__init__()
        super().write(rest)
        return len(text)


@contextmanager
def logging_to(log: Path, rule: str) -> Iterator[None]:
    """Log a job's work. If it fails, say why, and exit."""
    logger = logging.getLogger("wordorder")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    to_file, to_console = logging.FileHandler(log, "w", "utf-8"), logging.StreamHandler()
    to_file.setFormatter(_Formatter("{asctime} {levelname} {message}", style="{"))
    name = {"job": f"{rule} {log.stem}"}
    to_console.setFormatter(_Formatter("[{job}] {message}", style="{", defaults=name))
    logger.addHandler(to_file)
    if FOLLOWED not in os.environ:
        logger.addHandler(to_console)
    try:
        with redirect_stdout(_Printed()):
            yield
    except (UserError, OSError) as error:
        logger.error("%s", error)
        sys.exit(1)
    except Exception as error:
        logger.exception("%s %s: %s", BUG_NOTICE, type(error).__name__, error)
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


class Entry(NamedTuple):
    level: str
    message: str


def read_log(log: Path, since: float = 0) -> list[Entry]:
    """Return a log's complete entries, unless it is older than `since` or out of reach."""
    try:
        text = log.read_text("utf-8", "replace") if log.stat().st_mtime >= since else ""
    except OSError:
        return []
    _, *parts = _ENTRY.split(text.rpartition("\n")[0])
    messages = (message.replace("\n  ", "\n").rstrip() for message in parts[1::2])
    return list(map(Entry, parts[::2], messages))
