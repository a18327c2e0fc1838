"""Hash the code that a job runs, so that it reruns when that changes, and only then.

Comments, docstrings, layout and the wording of errors and logs do not count. The hash is the same
under every version of Python.
"""

import ast
import functools
import hashlib
import importlib.util
import json
import os
import symtable
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from wordorder.errors import UserError
from wordorder.util.files import cache_folder, checksum, read_json, write_json

LIBRARY = Path(__file__).parent.parent
INIT = "__init__.py"
_OWN_SOURCE = Path(__file__).read_bytes()

_IGNORED = {"errors", "components"}  # These shape no result.
_LOGGERS, _LEVELS = {"log", "logger"}, {"debug", "info", "warning", "error", "exception"}
_PARSING = threading.Lock()  # Python 3.11's parser fails if two threads are in it at once.


class Module(NamedTuple):
    code: str
    imports: list[tuple[int, str]]
    """Dotted names that may be modules, each with the number of dots before it."""
    names: dict[str, int]
    """The line on which each top-level name is defined, or 0 if it is imported."""
    constants: dict[str, Any]
    """The plain literals that it assigns at its top level."""


def _is_silent(node: object) -> bool:
    match node:
        case ast.Expr(ast.Constant(str())):
            return True
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method))):
            return name in _LOGGERS and method in _LEVELS
    return False


def _describe(node: object) -> str:
    """Serialise a syntax tree. `ast.dump` and `ast.unparse` differ between Python versions."""
    if isinstance(node, list):
        return f"[{','.join(_describe(item) for item in node if not _is_silent(item))}]"
    if not isinstance(node, ast.AST):
        return ascii(node)
    if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
        return f"Raise({_describe(node.exc.func)})"
    if isinstance(node, ast.JoinedStr):  # Some versions add empty strings to an f-string's parts.
        node.values = [part for part in node.values if getattr(part, "value", None) != ""]
    # A later Python adds fields, which are empty in code that an earlier one can read.
    fields = (f"{k}={_describe(v)}" for k, v in ast.iter_fields(node) if v is not None and v != [])
    return f"{type(node).__name__}({','.join(fields)})"


def read_module(path: Path) -> Module:
    try:
        with _PARSING:
            return _cached(path.read_bytes())
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None) or 1
        raise UserError(f"{path}, line {line}: this is not Python ({error}). Fix it.") from None


@functools.lru_cache(maxsize=1000)
def _cached(source: bytes) -> Module:
    """Parsing the library takes a second, which every run and every job on a cluster would pay."""
    cached = cache_folder() / "code" / hashlib.sha256(_OWN_SOURCE + source).hexdigest()
    with suppress(OSError, ValueError):
        return Module(*read_json(cached))
    module = _parse(source)
    with suppress(OSError):
        write_json(cached, module)
    return module


def _parse(source: bytes) -> Module:
    tree, imports = ast.parse(source), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names)
            imports += [(node.level, name) for name in names]
    table = symtable.symtable(importlib.util.decode_source(source), "<module>", "exec")
    lines = {child.get_name(): child.get_lineno() for child in table.get_children()}
    bound = {s.get_name(): s.is_imported() for s in table.get_symbols() if s.is_local()}
    names_bound = {name: 0 if imported else lines.get(name, 1) for name, imported in bound.items()}
    values = {}
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                with suppress(ValueError, TypeError):
                    values[name] = json.loads(json.dumps(ast.literal_eval(value or "None")))
    return Module(_describe(tree), imports, names_bound, values)


def _imported(path: Path, library: Path) -> Iterator[Path]:
    """Yield the files that a module's imports may run. Some of them will not exist."""
    for dots, name in read_module(path).imports:
        package, *parts = name.split(".")
        if dots:
            place = path.parents[dots - 1]
            if not parts and not (place / package).with_suffix(".py").exists():
                yield place / INIT
            for part in package, *parts:
                place /= part
                yield from (place / INIT, place.with_suffix(".py"))
        elif package == library.name and parts and parts[0] not in _IGNORED:
            for module in parts, parts[:-1]:
                yield library.joinpath(*module).with_suffix(".py")


def _existing(path: Path, library: Path) -> list[Path]:
    return list(filter(Path.is_file, dict.fromkeys(_imported(path, library))))


# A plan asks for the library's imports hundreds of times. Only a user's files are read anew.
_existing_in_library = functools.cache(_existing)


def modules_used(file: Path, library: Path = LIBRARY) -> list[Path]:
    """List a file, and the library's and the local modules that it imports, recursively."""
    found = [file.absolute()]
    for path in found:
        imported = _existing_in_library if path.is_relative_to(LIBRARY) else _existing
        found += [module for module in imported(path, library) if module not in found]
    return found


def hash_files(files: Iterable[Path]) -> str:
    """Hash modules by their code, and other files by their bytes. An empty module adds nothing."""
    codes = {read_module(f).code if f.suffix == ".py" else f.name + checksum(f) for f in files}
    text = "\0".join(sorted(codes - {"Module()", "Module(body=[])"}))
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


def job_modules(script: Path, calls: Iterable[str]) -> list[Path]:
    """List the modules of a job: of its script, and of the `module:function` names it calls."""
    called = (LIBRARY / f"{name.partition(':')[0].replace('.', '/')}.py" for name in calls)
    return [module for file in (script, *called) for module in modules_used(file)]


@functools.cache
def code_hash(script: Path, *calls: str) -> str:
    return hash_files(job_modules(script, calls))
