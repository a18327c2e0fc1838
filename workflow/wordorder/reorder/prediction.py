"""Run a reorderer over a study's files."""

from collections.abc import Mapping, Sequence
from functools import partial

from wordorder.nn.device import own_device
from wordorder.nn.folder import open_folder
from wordorder.nn.predictions import write_predictions
from wordorder.reorder.fusion import load_orderer
from wordorder.reorder.reorderer import load_reorderer
from wordorder.util.files import PathLike, read_tokens, replacing, write_tokens, writing
from wordorder.util.parallel import LINES_AT_ONCE, chunked


def reorder_sets(
    model: PathLike, texts: Mapping[str, PathLike], predictions: PathLike, *, constrained: bool
) -> None:
    with own_device() as device:
        reorderer = load_orderer(model, device, open_folder(model))
        apply = partial(reorderer.reorder_words, constrained=constrained)
        write_predictions(apply, reorderer.pipeline, texts, predictions)


def order_sets(model: PathLike, texts: Mapping[str, PathLike], predictions: PathLike) -> None:
    """Write NAME.order for each of the `texts`: its words' positions, in their new order."""
    with own_device() as device, replacing(predictions) as temporary:
        reorderer = load_reorderer(model, device)
        for name, text in texts.items():
            orders = reorderer.orders(list(read_tokens(text)))
            write_tokens(temporary / f"{name}.order", (map(str, order) for order in orders))


def preorder_files(
    model: PathLike,
    sources: Sequence[PathLike],
    *,
    texts: Sequence[PathLike],
    orders: Sequence[PathLike],
) -> None:
    """Write each source's reordered text, and the order that gives each word's old place."""
    with own_device() as device:
        reorderer = load_reorderer(model, device)
        for source, text, order in zip(sources, texts, orders, strict=True):
            with writing(text) as text_file, writing(order) as order_file:
                for chunk in chunked(read_tokens(source), LINES_AT_ONCE):
                    for words, positions in zip(chunk, reorderer.orders(chunk), strict=True):
                        print(*(words[i] for i in positions), file=text_file)
                        print(*positions, file=order_file)
