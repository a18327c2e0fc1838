"""Estimate an interpolated modified Kneser-Ney model (Chen and Goodman), as KenLM's lmplz does."""

import itertools
import logging
import os
import shlex
import shutil
import subprocess
import tempfile
from array import array
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordorder.errors import UserError
from wordorder.lm.arpa import BEGIN, END, MARKERS, Arpa, Ngrams, write_arpa
from wordorder.text.normalise import escape
from wordorder.util.arrays import Array, Vocabulary, group
from wordorder.util.files import PathLike, read_lines, read_tokens, replacing, write_tokens

logger = logging.getLogger(__name__)

_FALLBACK = (0.0, 0.5, 1.0, 1.5)
_BYTES_PER_WORD_AND_ORDER = 25
# Left to itself, lmplz would take 80% of the machine's memory, whatever a cluster granted.
_LMPLZ_MEMORY = "12G"


class _Counts(NamedTuple):
    """The distinct n-grams of one order, and the numbers of the two shorter ones inside each."""

    words: Array
    counts: Array
    prefixes: Array
    suffixes: Array


def _count(text: Array, size: int, order: int) -> Iterator[_Counts]:
    """Count the n-grams of each order in sentences laid end to end, markers included."""
    nothing = np.zeros(size, np.int32)
    rows = np.arange(size, dtype=np.int32)[:, None]
    yield _Counts(rows, np.bincount(text, minlength=size), nothing, nothing)
    ends = np.arange(len(text))
    ending_at = text.copy()
    for _ in range(order - 1):
        ends = ends[text[ends] != END] + 1
        prefixes = ending_at[ends - 1]
        members, numbers = group(prefixes.astype(np.int64) * size + text[ends])
        rows = np.column_stack([rows[prefixes[members]], text[ends[members]]])
        yield _Counts(rows, np.bincount(numbers), prefixes[members], ending_at[ends[members]])
        ending_at[ends] = numbers


def discounts(counts: Array) -> Array | None:
    """Return what to take from counts of 0, 1, 2 and more, or None if the data cannot say."""
    n = np.bincount(counts.clip(max=5), minlength=6)[1:5]
    if not n[:3].all():
        return None
    k = np.arange(1, 4)
    amounts = k - (k + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:3]
    return np.append(0, amounts) if (amounts > 0).all() else None


def kneser_ney(sentences: Iterable[Sequence[str]], order: int) -> Arpa:
    """Estimate a model from at least one sentence of escaped words."""
    vocabulary, text = Vocabulary(MARKERS), array("i")
    for sentence in sentences:
        text.extend([BEGIN, *map(vocabulary.__getitem__, sentence), END])
    levels = list(_count(np.asarray(text), len(vocabulary), order))

    # Below the top order, an n-gram counts once for each word that precedes it, if any can.
    for level, longer in itertools.pairwise(levels):
        preceded = level.words[:, 0] != BEGIN
        level.counts[preceded] = np.bincount(longer.suffixes, minlength=len(preceded))[preceded]
    levels[0].counts[BEGIN] = 0

    orders: list[Ngrams] = []
    lower = np.array([1 / (len(vocabulary) - 1)])
    for n, (words, counts, prefixes, suffixes) in enumerate(levels, 1):
        if (amounts := discounts(counts)) is None:
            # A small vocabulary is enough to cause this, and the fallback does little harm.
            logger.info("Too few rare %d-grams to estimate discounts; using 0.5, 1, 1.5.", n)
            amounts = np.array(_FALLBACK)
        taken = amounts[counts.clip(max=3)]
        totals = np.bincount(prefixes, counts, len(lower))
        spare = np.bincount(prefixes, taken, len(lower)) / totals.clip(min=1)
        if orders:
            np.log10(spare, out=orders[-1].backoffs, where=totals > 0)
        lower = (counts - taken) / totals[prefixes] + spare[prefixes] * lower[suffixes]
        logs = np.log10(lower).astype(np.float32)
        orders.append(Ngrams(words, logs, np.zeros_like(logs)))
    orders[0].probabilities[BEGIN] = 0
    return Arpa(list(vocabulary), orders)


def _lmplz_options(given: Sequence[str], order: int, scratch: str) -> list[str]:
    """Return our options, less those that the user gave, since lmplz refuses any given twice."""

    def has(*names: str) -> bool:
        return any(option.startswith(names) for option in given)

    if has("-o", "--order"):
        raise UserError("Give lmplz no order. Set it in `smt.language_model.order`.")
    options = ["-o", str(order)]
    if not has("--discount_fallback"):
        options.append("--discount_fallback")
    if not has("-S", "--memory"):
        options += ["-S", _LMPLZ_MEMORY]
    if not has("-T", "--temp_prefix"):
        options += ["-T", f"{scratch}/"]
    return options


def _run_lmplz(lmplz: str, sentences: Iterable[list[str]], order: int, output: PathLike) -> None:
    command = [lmplz] if shutil.which(lmplz) else shlex.split(lmplz)
    if not command or not shutil.which(command[0]):
        raise UserError(f"Cannot run '{lmplz}'. Give the path of KenLM's lmplz, or name none.")
    with (
        replacing(output) as arpa,
        tempfile.TemporaryDirectory("", ".lmplz", arpa.parent) as folder,
    ):
        write_tokens(text := Path(folder, "text"), sentences)
        command += _lmplz_options(command[1:], order, folder)
        with text.open("rb") as stdin, arpa.open("wb") as stdout:
            run = subprocess.run(command, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE)
        if run.returncode:
            said = run.stderr.decode(errors="replace")[-2000:].strip()
            raise UserError(f"'{lmplz}' failed with status {run.returncode}:\n{said}")


def _check_memory(texts: Sequence[PathLike], order: int) -> None:
    words = sum(line.count(" ") + 2 for path in texts for line in read_lines(path))
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    if (needed := words * order * _BYTES_PER_WORD_AND_ORDER) > memory:
        raise UserError(
            f"A language model of {words:,} words needs about {needed / 1e9:.0f} GB, and this "
            f"machine has {memory / 1e9:.0f}. Install KenLM and name its program in "
            "`smt.language_model.lmplz`, or give a finished model in `smt.language_model.arpa`."
        )


def estimate(texts: Sequence[PathLike], arpa: PathLike, *, order: int, lmplz: str | None) -> None:
    """Write an ARPA model of the texts. `lmplz` is KenLM's program, with any options of its own."""
    if not any(any(read_tokens(path)) for path in texts):
        names = ", ".join(map(str, texts))
        raise UserError(f"There are no words in {names}. A language model needs some text.")
    lines = (line for path in texts for line in read_tokens(path))
    sentences = (escape(" ".join(line)).split() for line in lines)
    if lmplz == "auto":
        lmplz = "lmplz" if shutil.which("lmplz") else None
    if lmplz:
        _run_lmplz(lmplz, sentences, order, arpa)
    else:
        _check_memory(texts, order)
        write_arpa(arpa, kneser_ney(sentences, order))
