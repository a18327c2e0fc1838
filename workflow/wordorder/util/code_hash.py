"""Hash the code that a rule runs, so that its jobs rerun when that changes, and only then."""

import ast
import functools
import hashlib
from pathlib import Path

LIBRARY = Path(__file__).parent.parent


@functools.cache
def _analyse(path: Path) -> tuple[str, list[str]]:
    """Return a file's code less its comments and docstrings, and the dotted names it imports."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
    return ast.unparse(tree), names


def _is_docstring(statement: ast.stmt) -> bool:
    value = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(value, ast.Constant) and isinstance(value.value, str)


def modules_used(script: Path, library: Path = LIBRARY) -> list[Path]:
    """List the library's modules that a script imports, directly or through others."""
    found: set[Path] = set()
    waiting = [script]
    while waiting:
        for name in _analyse(waiting.pop())[1]:
            package, *parts = name.split(".")
            if package == library.name and parts:
                module = library.joinpath(*parts).with_suffix(".py")
                if module not in found and module.is_file():
                    found.add(module)
                    waiting.append(module)
    return sorted(found)


def code_hash(script: Path, library: Path = LIBRARY) -> str:
    sources = [_analyse(path)[0] for path in [script, *modules_used(script, library)]]
    return hashlib.sha256("\0".join(sources).encode()).hexdigest()[:16]
