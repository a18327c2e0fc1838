"""eflomal's model (Östling and Tiedemann, 2016) as sil-thot ships it. It has no diagonal prior."""

import ctypes
import logging
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import thot
from thot.alignment import EflomalAlignmentModel

from wordorder.align.numbered import Numbered
from wordorder.util.files import write_lines

logger = logging.getLogger(__name__)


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


def eflomal(given: Numbered, generated: Numbered) -> Iterator[list[int]]:
    model, pairs = EflomalAlignmentModel(), given.sentences
    model.num_samplers = 1
    model.deterministic = model.emit_training_alignments = True
    with tempfile.TemporaryDirectory(prefix="wordorder-align-") as scratch, _one_thread():
        files = [str(Path(scratch, name)) for name in ("given", "generated")]
        for file, text in zip(files, (given, generated), strict=True):
            write_lines(file, text.lines())
        model.read_sentence_pairs(*files)
        if (accepted := model.start_training()) != pairs:
            raise RuntimeError(f"sil-thot accepted {accepted:,} of {pairs:,} sentence pairs")
        iterations = model.scheduled_iterations
        for iteration in range(1, iterations + 1):
            logger.info(f"Aligning {pairs:,} pairs: iteration {iteration} of {iterations}")
            model.train()
        model.end_training()
    return (model.get_training_alignment(number)[1].to_list() for number in range(pairs))
