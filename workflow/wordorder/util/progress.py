"""Let a command show how far the library has come."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

Item = TypeVar("Item")
Track = Callable[[Iterable[Any], str, int], Iterable[Any]]
"""Takes items, what is being done with them, and their number. It passes the items on."""


def untracked(items: Iterable[Item], task: str, total: int) -> Iterable[Item]:
    return items


def with_bar(items: Iterable[Item], task: str, total: int) -> Iterable[Item]:
    """Draw a bar on a terminal. In a log, the task's line appears once it is done."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(items, task, total, console=console, transient=console.is_terminal)
