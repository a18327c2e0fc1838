"""Back-off n-gram models, and the ARPA files that hold them."""

import gzip
import math
import re
import zlib
from array import array
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordorder.errors import UserError
from wordorder.smt.arrays import Array, Vocabulary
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


class _Reader:
    """Reads a file as bytes, since only ASCII white space separates the fields of ARPA."""

    def __init__(self, path: PathLike, file: Iterator[bytes], uses: Mapping[str, int] | None):
        self.path = path
        self.lines = enumerate(file, 1)
        self.uses = uses
        self.vocabulary = Vocabulary(MARKERS)
        self.numbers: dict[bytes, int] = {}
        self.masks: dict[bytes, int] = {}

    def sizes(self) -> list[int]:
        """Read the header, up to the first n-gram."""
        sizes: list[int] = []
        for _, line in self.lines:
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
        word = "<unk>" if word == "<UNK>" else word
        self.masks[spelling] = (
            -1 if self.uses is None or word in MARKERS else self.uses.get(word, 0)
        )
        if self.masks[spelling]:
            self.numbers[spelling] = self.vocabulary[word]

    def section(self, order: int, size: int) -> Ngrams:
        """Read one order's n-grams, and the heading after them."""
        words, probabilities, backoffs = array("i"), array("f"), array("f")
        masks, number_of = self.masks, self.numbers.__getitem__
        count = 0
        for number, line in self.lines:
            if line.startswith(b"\\"):
                break
            if not (fields := line.split()):
                continue
            count += 1
            ngram = fields[1 : order + 1]
            try:
                if not order < len(fields) < order + 3:
                    raise ValueError
                if order == 1:
                    self._add_word(ngram[0])
                shared = -1
                for word in ngram:
                    shared &= masks[word]
                if shared:
                    probability = float(fields[0])
                    backoff = float(fields[-1]) if len(fields) > order + 1 else 0.0
                    if not probability + backoff < math.inf:
                        raise ValueError
                    words.extend(map(number_of, ngram))
                    probabilities.append(probability)
                    backoffs.append(backoff)
            except (ValueError, KeyError):
                raise UserError(
                    f"{self.path}, line {number}: expected a log probability, {order} word(s) "
                    "that are listed as 1-grams, and perhaps a back-off weight."
                ) from None
        else:
            raise EOFError
        if count != size:
            raise UserError(
                f"{self.path} promises {size:,} {order}-grams but holds {count:,}. "
                "Make or copy the file again."
            )
        rows = np.asarray(words).reshape(-1, order)
        return Ngrams(rows, np.asarray(probabilities), np.asarray(backoffs))


def read_arpa(path: PathLike, uses: Mapping[str, int] | None = None) -> Arpa:
    """Stream a model of any order, pruned or not.

    `uses` gives each word a set of sentences, as bits. If it is given, an n-gram is kept only if
    its words have a sentence in common, which changes the score of no text from one such sentence.
    """
    opener = gzip.open if Path(path).suffix == ".gz" else open
    try:
        with opener(path, "rb") as file:
            reader = _Reader(path, iter(file), uses)
            orders = [reader.section(n, size) for n, size in enumerate(reader.sizes(), 1)]
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise UserError(f"{path} is cut short or damaged. Make or copy it again.") from None
    return Arpa(list(reader.vocabulary), orders)
