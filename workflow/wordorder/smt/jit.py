"""Compile hot loops with Numba, with a cache on disk that cannot go stale."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_SIBLING = re.compile(r"^\s*(?:from|import) wordorder\.smt(?:\.| import )(\w+)", re.MULTILINE)


def fingerprint(module: Path) -> str:
    """Hash a module of this package together with every sibling that its imports reach."""
    texts: dict[str, str] = {}
    pending = [module]
    while pending:
        path = pending.pop()
        if path.name not in texts and path.is_file():
            texts[path.name] = path.read_text(encoding="utf-8")
            pending += [path.with_name(f"{name}.py") for name in _SIBLING.findall(texts[path.name])]
    return hashlib.sha256(repr(sorted(texts.items())).encode()).hexdigest()[:12]


def _compile(function: Function, **options: bool) -> Function:
    # Numba notices edits to the function's own file only, not to callees elsewhere. It names the
    # cache after the function, so a name that changes with any such edit gives a fresh cache.
    function.__qualname__ += f"_{fingerprint(Path(function.__code__.co_filename))}"
    return numba.njit(cache=True, no_cfunc_wrapper=True, **options)(function)


def compiled(function: Function) -> Function:
    return _compile(function)


def kernel(function: Function) -> Function:
    """Compile a function that creates no array, and so need not count references to any."""
    return _compile(function, _nrt=False)


def inlined(function: Function) -> Function:
    """Compile a small kernel into its callers, which spares copying its arguments."""
    return _compile(function, _nrt=False, forceinline=True)
