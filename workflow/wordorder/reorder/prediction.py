"""Run a reorderer over a file."""

from wordorder.files import PathLike, read_lines, write_lines
from wordorder.nn.device import own_device
from wordorder.parallel import chunked
from wordorder.reorder.reorderer import load

LINES_AT_ONCE = 20_000


def reorder_file(
    model: PathLike, text: PathLike, output: PathLike, *, beam: int, constrained: bool
) -> None:
    with own_device() as device:
        reorderer = load(model, device)
        chunks = chunked(read_lines(text), LINES_AT_ONCE)
        done = (reorderer.reorder(chunk, beam=beam, constrained=constrained) for chunk in chunks)
        write_lines(output, (line for chunk in done for line in chunk))
