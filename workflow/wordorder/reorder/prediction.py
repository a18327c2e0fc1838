"""Run a reorderer over a file."""

from wordorder.nn.device import own_device
from wordorder.reorder.reorderer import load
from wordorder.util.files import PathLike, read_lines, read_tokens, write_lines, writing
from wordorder.util.parallel import chunked

LINES_AT_ONCE = 20_000


def reorder_file(
    model: PathLike, text: PathLike, output: PathLike, *, beam: int, constrained: bool
) -> None:
    with own_device() as device:
        reorderer = load(model, device)
        chunks = chunked(read_lines(text), LINES_AT_ONCE)
        done = (reorderer.reorder(chunk, beam=beam, constrained=constrained) for chunk in chunks)
        write_lines(output, (line for chunk in done for line in chunk))


def preorder_file(
    model: PathLike, source: PathLike, *, text: PathLike, order: PathLike, beam: int
) -> None:
    """Write the reordered `text`, and the `order` that gives each word's place in `source`."""
    with own_device() as device, writing(text) as texts, writing(order) as orders:
        reorderer = load(model, device)
        for chunk in chunked(read_tokens(source), LINES_AT_ONCE):
            for words, positions in zip(chunk, reorderer.orders(chunk, beam), strict=True):
                print(*(words[i] for i in positions), file=texts)
                print(*positions, file=orders)
