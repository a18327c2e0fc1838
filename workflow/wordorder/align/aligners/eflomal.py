"""eflomal's model (Östling and Tiedemann, 2016) as sil-thot ships it. It has no diagonal prior."""

import logging
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from wordorder.align.directional import Numbered, both_ways, direction_of
from wordorder.align.links import Link, Pair
from wordorder.config.sections import Alignment
from wordorder.errors import UserError
from wordorder.util.files import write_lines

logger = logging.getLogger(__name__)


def align(pairs: Iterable[Pair], settings: Alignment, workers: int) -> Iterator[list[Link]]:
    return both_ways(partial(direction_of, eflomal), pairs, workers)


def eflomal(given: Numbered, generated: Numbered) -> Iterator[list[int]]:
    try:
        from thot.alignment import EflomalAlignmentModel
    except ImportError:
        raise UserError(
            "eflomal's model needs sil-thot, which has no wheel for Linux on Arm. "
            "Build it from its source, or choose `fast_align`."
        ) from None

    model, pairs = EflomalAlignmentModel(), given.sentences
    model.num_samplers = 1
    model.deterministic = model.emit_training_alignments = True
    # On more threads, the sums and so the links vary from run to run.
    with tempfile.TemporaryDirectory(prefix="wordorder-align-") as scratch, threadpool_limits(1):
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
