"""Compile hot loops with Numba, with a cache on disk that cannot go stale."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numba

from wordorder.util.code_hash import code_hash

Function = TypeVar("Function", bound=Callable[..., Any])


def _compile(function: Function, **options: bool) -> Function:
    # Numba notices edits to the function's own file only, not to callees elsewhere. It names the
    # cache after the function, so a name that changes with any such edit gives a fresh cache.
    function.__qualname__ += f"_{code_hash(Path(function.__code__.co_filename))}"
    dispatcher = numba.njit(no_cfunc_wrapper=True, **options)(function)
    # Numba refuses where it finds no folder to write to. It then compiles in every process.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
    return dispatcher


def compiled(function: Function) -> Function:
    return _compile(function)


def kernel(function: Function) -> Function:
    """Compile a function that creates no array, and so need not count references to any."""
    return _compile(function, _nrt=False)


def inlined(function: Function) -> Function:
    """Compile a small kernel into its callers, which spares copying its arguments."""
    return _compile(function, _nrt=False, forceinline=True)
