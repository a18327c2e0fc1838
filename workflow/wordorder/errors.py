"""The exception for errors that a user can fix, and helpers for its messages."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class UserError(Exception):
    """An error in the user's input. Its message says where it is, why, and how to fix it.

    It is shown without a traceback, so the message must stand on its own.
    """


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest known name, or else lists them all."""
    names = sorted(known)
    if nearest := difflib.get_close_matches(wrong, names, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(names)}."


@contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        command = f"pip install 'wordorder[{extra}]'"
        raise UserError(f"{purpose} needs {error.name}. Install it with: {command}") from None
