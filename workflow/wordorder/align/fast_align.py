"""Align words in one direction with fast_align's model (Dyer, Chahuneau and Smith, 2013).

For orders far apart there is also eflomal's (Östling and Tiedemann, 2016), which does not favour
the diagonal.

The aligners see numbers in place of words, since they give `NULL` and `|||` meanings of their own.
"""

import ctypes
import logging
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import thot
from thot.alignment import EflomalAlignmentModel, FastAlignModel

from wordorder.align.links import format_links
from wordorder.errors import UserError
from wordorder.files import PathLike, read_lines, read_parallel, write_lines, writing
from wordorder.parallel import chunked

logger = logging.getLogger(__name__)

# sil-thot skips longer sentences without a word.
MAX_LENGTH = 1024
# fast_align counts five, but its last one only decodes.
ITERATIONS = 4


def align(
    sources: Sequence[PathLike],
    targets: Sequence[PathLike],
    outputs: Sequence[PathLike],
    *,
    reverse: bool,
    model: str = "fast_align",
    stem: int | None = None,
    binary: str | None = None,
) -> None:
    """Train on all the parts of a tokenised corpus together, and write each part's links.

    Each target word gets at most one link or, with `reverse`, each source word. Either way the
    links are written `source-target`. `binary` names an original fast_align program to run.
    With `stem`, words count as equal if that many first characters are, whatever their case.
    """
    with tempfile.TemporaryDirectory(prefix="wordorder-align-") as scratch:
        source_ids, target_ids, links = (Path(scratch, n) for n in ("source", "target", "links"))
        alignable = _write_ids(sources, targets, source_ids, target_ids, stem)
        pairs = sum(map(sum, alignable))
        if not pairs:
            write_lines(links, [])
        elif binary is None:
            _run_thot(model, source_ids, target_ids, links, pairs, reverse)
        else:
            _run_binary(binary, source_ids, target_ids, links, pairs, reverse)
        lines = read_lines(links)
        for output, flags in zip(outputs, alignable, strict=True):
            write_lines(output, (next(lines) if flag else "" for flag in flags))


def _write_ids(
    sources: Sequence[PathLike],
    targets: Sequence[PathLike],
    source_ids: Path,
    target_ids: Path,
    stem: int | None,
) -> list[bytearray]:
    """Write the pairs that can be aligned as word numbers, and flag them in each part."""
    vocabulary: dict[str, int] = {}
    alignable = []
    with writing(source_ids) as source_file, writing(target_ids) as target_file:
        for source, target in zip(sources, targets, strict=True):
            flags = bytearray()
            for pair in read_parallel(source, target):
                flags.append(all(0 < len(words) <= MAX_LENGTH for words in pair))
                if flags[-1]:
                    for file, words in zip((source_file, target_file), pair, strict=True):
                        forms = [word.lower()[:stem] for word in words] if stem else words
                        ids = [str(vocabulary.setdefault(form, len(vocabulary))) for form in forms]
                        file.write(" ".join(ids) + "\n")
            if skipped := flags.count(0):
                logger.warning(
                    f"{source} and {target}: {skipped:,} of {len(flags):,} pairs get no links, as "
                    f"a side is empty or has over {MAX_LENGTH:,} words. The first is on line "
                    f"{flags.index(0) + 1}."
                )
            alignable.append(flags)
    return alignable


@contextmanager
def _one_thread() -> Iterator[None]:
    """Keep sil-thot to one thread: with more, its sums and so its links vary from run to run.

    OMP_NUM_THREADS is read only when a runtime loads, which may be long past. sil-thot uses
    the runtime that it bundles, unless another library has put one in the global namespace.
    """
    with ExitStack() as stack:
        for runtime in ctypes.CDLL(thot.__file__), ctypes.CDLL(None):
            if hasattr(runtime, "omp_set_num_threads"):
                stack.callback(runtime.omp_set_num_threads, runtime.omp_get_max_threads())
                runtime.omp_set_num_threads(1)
        yield


def _run_thot(
    name: str, source: Path, target: Path, output: Path, pairs: int, reverse: bool
) -> None:
    given, generated = (target, source) if reverse else (source, target)
    model: Any
    if sampled := name == "eflomal":
        model = EflomalAlignmentModel()
        model.num_samplers = 1
        model.deterministic = model.emit_training_alignments = True
    else:
        model = FastAlignModel()
        model.variational_bayes = True
    model.read_sentence_pairs(str(given), str(generated))
    with _one_thread():
        if (accepted := model.start_training()) != pairs:
            raise RuntimeError(f"sil-thot accepted {accepted:,} of {pairs:,} sentence pairs")
        iterations = model.scheduled_iterations if sampled else ITERATIONS
        for iteration in range(1, iterations + 1):
            logger.info(f"Aligning {pairs:,} pairs: iteration {iteration} of {iterations}")
            model.train()
        model.end_training()
        if sampled:
            found = (model.get_training_alignment(number) for number in range(pairs))
        else:
            chunks = chunked(read_parallel(given, generated), 1000)
            found = (x for c in chunks for x in model.get_best_alignments(*zip(*c, strict=True)))
        write_lines(output, (_links(matrix.to_list(), reverse) for _, matrix in found))


def _links(origins: Sequence[int], flip: bool) -> str:
    """Take, for each generated word, the given word that it comes from: from 1, as 0 is none."""
    return format_links((j, i - 1) if flip else (i - 1, j) for j, i in enumerate(origins) if i)


def _run_binary(
    binary: str, source: Path, target: Path, output: Path, pairs: int, reverse: bool
) -> None:
    bitext = source.with_name("bitext")
    write_lines(bitext, map(" ||| ".join, zip(read_lines(source), read_lines(target), strict=True)))
    command = [binary, "-i", str(bitext), "-d", "-o", "-v", *(["-r"] if reverse else [])]
    logger.info(f"Aligning {pairs:,} pairs with {binary}")
    cure = "Name a working fast_align program in the config, or none to use the built-in aligner."
    with output.open("wb") as file:
        try:
            run = subprocess.run(
                command,
                stdout=file,
                stderr=subprocess.PIPE,
                env=os.environ | {"OMP_NUM_THREADS": "1"},
                errors="replace",
            )
        except OSError as error:
            raise UserError(f"Cannot run {binary}: {error.strerror}. {cure}") from None
    if run.returncode:
        last_words = "".join(f"\n{line}" for line in run.stderr.splitlines()[-5:])
        raise UserError(f"{binary} failed with status {run.returncode}. {cure}{last_words}")
    if (written := sum(1 for _ in read_lines(output))) != pairs:
        raise UserError(f"{binary} wrote {written:,} lines for {pairs:,} sentence pairs. {cure}")
