"""Run the original fast_align program."""

import logging
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from wordorder.align.numbered import Numbered
from wordorder.errors import UserError
from wordorder.util.files import read_lines, write_lines

logger = logging.getLogger(__name__)

_CURE = "Name a working fast_align program in the config, or none to use the built-in aligner."


def run_program(binary: str, source: Numbered, target: Numbered, reverse: bool) -> Iterator[str]:
    """Yield each pair's line of links."""
    with tempfile.TemporaryDirectory(prefix="wordorder-align-") as scratch:
        bitext, links, pairs = Path(scratch, "bitext"), Path(scratch, "links"), source.sentences
        write_lines(bitext, map(" ||| ".join, zip(source.lines(), target.lines(), strict=True)))
        logger.info(f"Aligning {pairs:,} pairs with {binary}")
        with links.open("wb") as file:
            try:
                run = subprocess.run(
                    [binary, "-i", str(bitext), "-d", "-o", "-v", *(["-r"] if reverse else [])],
                    stdout=file,
                    stderr=subprocess.PIPE,
                    env=os.environ | {"OMP_NUM_THREADS": "1"},
                    errors="replace",
                )
            except OSError as error:
                raise UserError(f"Cannot run {binary}: {error.strerror}. {_CURE}") from None
        if run.returncode:
            last_words = "".join(f"\n{line}" for line in run.stderr.splitlines()[-5:])
            raise UserError(f"{binary} failed with status {run.returncode}. {_CURE}{last_words}")
        if (written := sum(1 for _ in read_lines(links))) != pairs:
            raise UserError(
                f"{binary} wrote {written:,} lines for {pairs:,} sentence pairs. {_CURE}"
            )
        yield from read_lines(links)
