"""Find encoders, reorderers and aligners by name. A path names one of the user's own.

A component is a Python file, or a folder of them, that defines a few names. Finding, checking and
hashing one runs none of it, so the Snakefile can do these without torch.
"""

import functools
import hashlib
import importlib
import importlib.machinery
import importlib.util
import logging
import re
import shutil
import symtable
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordorder.errors import UserError, suggestion
from wordorder.util.code_hash import LIBRARY, hash_files, modules_used
from wordorder.util.files import PathLike

logger = logging.getLogger(__name__)

_STORE = "components"
_USER_PACKAGE = "wordorder_user_"


def is_path(reference: str) -> bool:
    return "/" in reference or reference.endswith(".py")


@functools.lru_cache(maxsize=1000)
def _top_level_names(source: bytes, file: Path) -> dict[str, bool]:
    """Map the names that a module binds to whether it only imports them."""
    try:
        table = symtable.symtable(importlib.util.decode_source(source), str(file), "exec")
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None) or 1
        raise UserError(f"{file}, line {line}: this is not Python ({error}). Mend it.") from None
    bound = (symbol for symbol in table.get_symbols() if symbol.is_local())
    return {symbol.get_name(): symbol.is_imported() for symbol in bound}


@dataclass(frozen=True)
class Component:
    kind: "Kind"
    name: str
    path: Path

    @property
    def is_built_in(self) -> bool:
        return self.path.parent == self.kind.folder

    @property
    def reference(self) -> str:
        """What finds this component again."""
        return self.name if self.is_built_in else f"{self.path.parent}/{self.path.name}"

    def _home(self, name: str) -> Path | None:
        """Find the file that defines a name, or failing that, one that imports it."""
        files = sorted(self.path.glob("*.py")) if self.path.is_dir() else [self.path]
        names = {file: _top_level_names(file.read_bytes(), file) for file in files}
        homes = [file for file in files if name in names[file]]
        return min(homes, key=lambda file: names[file][name], default=None)

    def defines(self, name: str) -> bool:
        return self._home(name) is not None

    def get(self, name: str, default: Any = None) -> Any:
        """Import what the component defines under a name. Of a folder, only that file is run."""
        if (file := self._home(name)) is None:
            return default
        if self.is_built_in:
            package = ".".join(file.parent.relative_to(LIBRARY.parent).parts)
        else:
            package = _package_for(file.parent)
        with blaming_components():
            return getattr(importlib.import_module(f"{package}.{file.stem}"), name)

    def files(self, *names: str) -> list[Path]:
        """List all the code that these names reach, the library's included."""
        return [
            module for home in filter(None, map(self._home, names)) for module in modules_used(home)
        ]

    def own_hash(self, *names: str) -> str:
        """Hash the code behind these names, less the library's shared code."""
        return hash_files(
            file
            for file in self.files(*names)
            if file.is_relative_to(self.kind.folder) or not file.is_relative_to(LIBRARY)
        )

    @property
    def users_files(self) -> list[Path]:
        """All the code of a user's component: its folder's, or its file and what that imports."""
        if self.is_built_in:
            return []
        if self.path.is_dir():
            return sorted(self.path.rglob("*.py"))
        return [file for file in modules_used(self.path) if not file.is_relative_to(LIBRARY)]

    def store(self, folder: Path) -> None:
        """Copy a user's component into a model's folder, which must stand alone."""
        for file in self.users_files:
            copy = folder / _STORE / self.kind.folder.name / file.relative_to(self.path.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


@dataclass(frozen=True)
class Kind:
    noun: str
    folder: Path
    """Where the built-in ones are."""
    required: tuple[str, ...]
    separator: str = "-"
    """What an underscore in a built-in's file name stands for."""

    @property
    def built_in(self) -> dict[str, Path]:
        paths = sorted(self.folder.glob("[!_.]*"))
        modules = (p for p in paths if p.suffix == ".py" or any(p.glob("*.py")))
        return {path.stem.replace("_", self.separator): path for path in modules}

    def find(self, reference: str) -> Component:
        """Return the built-in component of a name, or the user's at a path."""
        built_in = self.built_in
        if reference in built_in:
            return Component(self, reference, built_in[reference])
        if not is_path(reference):
            raise UserError(
                f"There is no {self.noun} '{reference}'. {suggestion(reference, built_in)} "
                f"For one of your own, give its path, as in ./{reference}.py."
            )
        path = Path(reference).expanduser()
        if not (path.is_dir() or (path.is_file() and path.suffix == ".py")):
            raise UserError(
                f"{reference} is no .py file or folder. Relative paths start at {Path.cwd()}."
            )
        # A model folder's copy must still open once a later release has taken its name.
        taken = path.stem in built_in and path.parent.parent.name != _STORE
        if taken or not re.fullmatch(r"[^\W_][\w-]*", path.stem):
            raise UserError(
                f"{reference} would be the {self.noun} '{path.stem}'. Rename it, in letters, "
                f"digits, - and _, and unlike the built-in {', '.join(built_in)}."
            )
        component = Component(self, path.stem, path)
        for name in self.required:
            if not component.defines(name):
                raise UserError(
                    f"{reference} does not define `{name}`, which every {self.noun} needs. "
                    "docs/components.md has an example."
                )
        return component

    def find_stored(self, folder: PathLike, name: str) -> Component:
        """Return the component that a model was trained with: its folder's copy, if it has one."""
        store = Path(folder, _STORE, self.folder.name)
        for path in (store / f"{name}.py", store / name):
            if path.exists():
                logger.info("Running the model's own code in %s", path)
                return Component(self, name, path)
        return self.find(name)


ENCODERS = Kind("encoder", LIBRARY / "nn" / "encoders", ("Sublayer",))
REORDERERS = Kind("reorderer", LIBRARY / "reorder" / "reorderers", ("Network", "example", "search"))
ALIGNERS = Kind("aligner", LIBRARY / "align" / "aligners", ("align",), separator="_")


def _package_for(folder: Path) -> str:
    """Make a user's folder importable, under a name that can clash with no other module's."""
    name = _USER_PACKAGE + hashlib.sha256(bytes(folder.resolve())).hexdigest()[:12]
    if name not in sys.modules:
        spec = importlib.machinery.ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder.resolve())]
        sys.modules[name] = importlib.util.module_from_spec(spec)
    return name


@contextmanager
def blaming_components() -> Iterator[None]:
    """Report an exception in a user's component as theirs, with its file and line."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            if frame.f_globals.get("__name__", "").startswith(_USER_PACKAGE):
                logger.info("A component failed:", exc_info=True)
                raise UserError(
                    f"{frame.f_code.co_filename}, line {line}: {type(error).__name__}: {error}. "
                    "Mend your component there."
                ) from error
        raise
