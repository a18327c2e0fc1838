"""Read a user's tokenised files. White space stays as it is, since links count their tokens."""

from collections.abc import Iterator

from wordorder.sources.archives import open_documents
from wordorder.sources.lines import decode_lines
from wordorder.util.files import PathLike


def read_as_given(path: PathLike, encoding: str | None) -> Iterator[str]:
    with open_documents(path) as (document,), document.open() as stream:
        yield from decode_lines(stream, document.name, encoding)
