"""Back-off n-gram models, and the ARPA files that hold them."""

import gzip
import math
import re
import zlib
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordorder.errors import UserError
from wordorder.util.arrays import Array, Vocabulary
from wordorder.util.files import PathLike, writing

MARKERS = ("<unk>", "<s>", "</s>")
UNKNOWN, BEGIN, END = range(3)

_BLOCK = 50_000
_DECLARATION = re.compile(rb"\s*ngram\s+(\d+)\s*=\s*(\d+)")


class Ngrams(NamedTuple):
    """The n-grams of one order, a row of word numbers each, with logarithms to base 10."""

    words: Array
    probabilities: Array
    backoffs: Array


class Arpa(NamedTuple):
    """The vocabulary is spelt as in the file, and starts with the markers."""

    vocabulary: list[str]
    orders: list[Ngrams]


def write_arpa(path: PathLike, model: Arpa) -> None:
    spellings = np.array(model.vocabulary, object)
    with writing(path) as file:
        file.write("\\data\\\n")
        for order, ngrams in enumerate(model.orders, 1):
            file.write(f"ngram {order}={len(ngrams.words)}\n")
        for order, ngrams in enumerate(model.orders, 1):
            file.write(f"\n\\{order}-grams:\n")
            line = "%.7g\t" + " ".join(["%s"] * order)
            line += "\t%.7g\n" if order < len(model.orders) else "\n"
            for start in range(0, len(ngrams.words), _BLOCK):
                words, probabilities, backoffs = (part[start : start + _BLOCK] for part in ngrams)
                cells = np.column_stack([probabilities, spellings[words], backoffs])
                file.write(line * len(cells) % tuple(cells[:, : line.count("%")].ravel().tolist()))
        file.write("\n\\end\\\n")


class ArpaReader:
    """Reads a file as bytes, since only ASCII white space separates the fields of ARPA."""

    def __init__(self, path: PathLike, file: Iterator[bytes]) -> None:
        self.path = path
        self.vocabulary = Vocabulary(MARKERS)
        self._lines = enumerate(file, 1)
        self._numbers: dict[bytes, int] = {}
        self.sizes = self._read_header()

    def _read_header(self) -> list[int]:
        sizes: list[int] = []
        for _, line in self._lines:
            if declared := _DECLARATION.match(line):
                sizes.append(int(declared[2]))
            elif sizes and line.strip() == b"\\1-grams:":
                return sizes
        raise UserError(
            f"{self.path} has no ARPA header. Give a language model in ARPA's text format, plain "
            "or as .gz; KenLM's binary files cannot be read."
        )

    def _add_word(self, spelling: bytes) -> None:
        word = spelling.decode(errors="replace")
        self._numbers[spelling] = self.vocabulary["<unk>" if word == "<UNK>" else word]

    def _read_block(self, order: int) -> Ngrams:
        """Read a full block of n-grams, or else the rest of them and the heading that follows."""
        words, probabilities, backoffs = array("i"), array("f"), array("f")
        number_of = self._numbers.__getitem__
        for number, line in self._lines:
            if line.startswith(b"\\"):
                break
            if not (fields := line.split()):
                continue
            try:
                if not order < len(fields) < order + 3:
                    raise ValueError
                if order == 1:
                    self._add_word(fields[1])
                probability = float(fields[0])
                backoff = float(fields[-1]) if len(fields) > order + 1 else 0.0
                if not probability + backoff < math.inf:
                    raise ValueError
                words.extend(map(number_of, fields[1 : order + 1]))
            except (ValueError, KeyError):
                raise UserError(
                    f"{self.path}, line {number}: expected a log probability, {order} word(s) "
                    "that are listed as 1-grams, and perhaps a back-off weight."
                ) from None
            probabilities.append(probability)
            backoffs.append(backoff)
            if len(backoffs) == _BLOCK:
                break
        else:
            raise EOFError
        rows = np.asarray(words).reshape(-1, order)
        return Ngrams(rows, np.asarray(probabilities), np.asarray(backoffs))

    def blocks(self, order: int) -> Iterator[Ngrams]:
        """Yield the n-grams of one order. The orders must be read in turn, from 1."""
        count, full = 0, True
        while full:
            block = self._read_block(order)
            count, full = count + len(block.words), len(block.words) == _BLOCK
            yield block
        if count != self.sizes[order - 1]:
            raise UserError(
                f"{self.path} promises {self.sizes[order - 1]:,} {order}-grams but holds "
                f"{count:,}. Make or copy the file again."
            )


@contextmanager
def open_arpa(path: PathLike) -> Iterator[ArpaReader]:
    opener = gzip.open if Path(path).suffix == ".gz" else open
    try:
        with opener(path, "rb") as file:
            yield ArpaReader(path, iter(file))
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise UserError(f"{path} is cut short or damaged. Make or copy it again.") from None
