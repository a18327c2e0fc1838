"""Let a command show how far the library has come."""

import sys
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

Item = TypeVar("Item")
Track = Callable[[Iterable[Any], str, int], Iterable[Any]]
"""Takes items, what is being done with them, and their number. It passes the items on."""


def untracked(items: Iterable[Item], task: str, total: int) -> Iterable[Item]:
    return items


def with_bar(items: Iterable[Item], task: str, total: int) -> Iterable[Item]:
    """Draw a bar on a terminal. In a log, write a line every half minute instead."""
    from rich.console import Console
    from rich.progress import track

    if (console := Console(stderr=True)).is_terminal:
        yield from track(items, task, total, console=console, transient=True)
        return
    told = time.monotonic()
    for done, item in enumerate(items, 1):
        if time.monotonic() - told > 30:
            print(f"{task}: {done:,} of {total:,}", file=sys.stderr)
            told = time.monotonic()
        yield item
