"""Work through streams: in chunks, in an ordered process pool, and with a progress bar."""

import itertools
import multiprocessing
import os
import runpy
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

LINES_AT_ONCE = 20_000
"""The lines that a model gets at a time. Commands and studies share it, so outputs agree."""

_function: Callable[[Any], Any]
Track = Callable[[Iterable[Any], str, int], Iterable[Any]]
"""Takes items, what is being done with them, and their number. It passes the items on."""


def available_cores() -> int:
    """Count the cores that this process may use, which a scheduler may have narrowed."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def limit_openmp_spin() -> None:
    """Let torch's waiting threads sleep soon, here and in child processes. Call it before torch.

    By default they spin, and one other busy process then makes a search many times as slow.
    """
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")


def run_script(path: str, tmpdir: str) -> None:
    """Run a forked job's script. Every job imports this module, so it must load quickly."""
    os.environ["TMPDIR"] = tempfile.tempdir = tmpdir
    runpy.run_path(path, run_name="__main__")


def chunked(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    iterator = iter(items)
    while chunk := list(itertools.islice(iterator, size)):
        yield chunk


def chunked_by_size(
    items: Iterable[Item], size: Callable[[Item], int], limit: int
) -> Iterator[list[Item]]:
    """Cut a stream into chunks of total size up to `limit`. A larger item is its own chunk."""
    chunk, total = list[Item](), 0
    for item in items:
        if (total := total + size(item)) > limit and chunk:
            yield chunk
            chunk, total = [], size(item)
        chunk.append(item)
    if chunk:
        yield chunk


def _set_function(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function


def _apply(chunk: list[Any]) -> list[Any]:
    return [_function(item) for item in chunk]


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int, chunk_size: int = 1000
) -> Iterator[Result]:
    """Map over a stream on several cores, reading only a few chunks ahead.

    The workers are forked, so `function` may be a closure over a large model.
    """
    workers, items = min(workers, available_cores()), iter(items)
    head = list(itertools.islice(items, chunk_size + 1 if workers > 1 else 0))
    items = itertools.chain(head, items)
    if len(head) <= chunk_size:
        yield from map(function, items)
        return
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(workers, context, _set_function, (function,)) as pool:
        pending: deque[Future[list[Result]]] = deque()
        for chunk in chunked(items, chunk_size):
            pending.append(pool.submit(_apply, chunk))
            if len(pending) > 2 * workers:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()


def untracked(items: Iterable[Item], task: str, total: int) -> Iterable[Item]:
    return items


def progress_bar(items: Iterable[Item], task: str, total: int) -> Iterable[Item]:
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
