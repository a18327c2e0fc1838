"""Hash the code that a job runs, so that it reruns when that changes, and only then.

Comments, docstrings, layout and the wording of errors and logs do not count. The hash is the same
under every version of Python.
"""

import ast
import functools
import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wordorder.util.files import cache_folder, read_json, write_json

LIBRARY = Path(__file__).parent.parent
_OWN_SOURCE = Path(__file__).read_bytes()

# These shape no result. A job's settings count by their values, and not by their classes.
_IGNORED = {"errors", "config", "components"}
_LOGGERS = {"log", "logger"}


class _Module(NamedTuple):
    code: str
    imports: list[tuple[int, str]]
    """Dotted names that may be modules, each with the number of dots before it."""


def _is_silent(node: object) -> bool:
    match node:
        case ast.Expr(ast.Constant(str())) | ast.Constant(""):
            return True
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            return name in _LOGGERS
    return False


def _describe(node: object) -> str:
    """Spell a tree out. `ast.dump` and `ast.unparse` both differ between versions of Python."""
    if isinstance(node, list):
        return f"[{','.join(_describe(item) for item in node if not _is_silent(item))}]"
    if not isinstance(node, ast.AST):
        return ascii(node)
    if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
        return f"Raise({_describe(node.exc.func)})"
    # A later Python adds fields, which are empty in code that an earlier one can read.
    fields = (f"{k}={_describe(v)}" for k, v in ast.iter_fields(node) if v is not None and v != [])
    return f"{type(node).__name__}({','.join(fields)})"


@functools.lru_cache(maxsize=1000)
def _analyse(source: bytes) -> _Module:
    """Parsing the library takes a second, which every run and every job on a cluster would pay."""
    cached = cache_folder() / "code" / hashlib.sha256(_OWN_SOURCE + source).hexdigest()
    with suppress(OSError, ValueError):
        return _Module(*read_json(cached))
    module = _parse(source)
    with suppress(OSError):
        write_json(cached, module)
    return module


def _parse(source: bytes) -> _Module:
    tree, imports = ast.parse(source), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = node.module or ""
            names = [module, *(f"{module}.{alias.name}".lstrip(".") for alias in node.names)]
            imports += [(node.level, name) for name in names if name]
    return _Module(_describe(tree), imports)


def _imported(path: Path, library: Path) -> Iterator[Path]:
    for dots, name in _analyse(path.read_bytes()).imports:
        package, *parts = name.split(".")
        if dots:
            yield path.parents[dots - 1].joinpath(package, *parts).with_suffix(".py")
        elif package == library.name and parts and parts[0] not in _IGNORED:
            yield library.joinpath(*parts).with_suffix(".py")


def modules_used(file: Path, library: Path = LIBRARY) -> list[Path]:
    """List a file, and the library's modules and its own neighbours that it imports in the end."""
    found = [file]
    for path in found:
        imported = dict.fromkeys(_imported(path, library))
        found += [module for module in imported if module not in found and module.is_file()]
    return found


def hash_files(files: Iterable[Path]) -> str:
    codes = sorted({_analyse(path.read_bytes()).code for path in files})
    return hashlib.sha256("\0".join(codes).encode()).hexdigest()[:16]


@functools.cache
def code_hash(file: Path) -> str:
    return hash_files(modules_used(file))
