"""Find encoders, reorderers and aligners by name. A path names one of the user's own.

A component is a Python file, or a folder of them, that defines a few names. Finding, checking and
hashing one runs none of it, so the Snakefile can do these without torch.
"""

import hashlib
import importlib
import importlib.machinery
import importlib.util
import inspect
import logging
import re
import shutil
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from wordorder.errors import UserError, suggestion
from wordorder.util.code_hash import INIT, LIBRARY, hash_files, modules_used, read_module
from wordorder.util.files import PathLike

logger = logging.getLogger(__name__)

_STORE = "components"
_USER_PACKAGE = "wordorder_user_"
_HIDDEN = re.compile(r"/(\.|__pycache__/)")
_TRUSTED = ContextVar[bool | Mapping[str, str]]("trusted", default=False)
_NOT_TRAINED = ("example", "search", "rewrite", "precedence", "scorer")

VERSIONS = {
    "encoder disan": "1b7a9529f70c8dd0",
    "encoder disan-nopos": "0d8f3d849c3a4844",
    "encoder rnn": "df650f2feecc67c8",
    "encoder san": "a90a9248ec008275",
    "encoder san-alibi": "a3d4d9609768b7ad",
    "encoder san-causal": "0cc196e40454ab42",
    "encoder san-causal-nopos": "aa4518b4ab8dfe9f",
    "encoder san-learned": "ff7844de3a6443c8",
    "encoder san-nopos": "15205cfa18629e34",
    "encoder san-relative": "cf524fe21ae03b75",
    "encoder san-rope": "ebc76e81fe930ed5",
    "reorderer pairwise": "e050be17e868d7e6",
    "reorderer pointer": "d12b6e77139433bf",
    "reorderer transformer": "8cdb5e57e822455d",
}
"""Changing a version retrains that network. Do so when tests/nn/test_revision.py fails."""


def is_path(reference: str) -> bool:
    return "/" in reference or reference.endswith(".py")


@dataclass(frozen=True)
class Component:
    kind: "Kind"
    name: str
    path: Path

    @property
    def is_built_in(self) -> bool:
        return self.path.parent == self.kind.folder

    @property
    def title(self) -> str:
        return f"{self.kind.noun} {self.name}"

    @property
    def reference(self) -> str:
        """The name or path that `Kind.find` takes."""
        return self.name if self.is_built_in else f"{self.path.parent}/{self.path.name}"

    def _defining_file(self, name: str) -> Path | None:
        """Find the file that defines a name, or failing that, one that imports it."""
        files = sorted(self.path.glob("*.py")) if self.path.is_dir() else [self.path]
        candidates = [file for file in files if name in read_module(file).names]
        return min(candidates, key=lambda file: not read_module(file).names[name], default=None)

    def defines(self, name: str) -> bool:
        return self._defining_file(name) is not None

    def constant(self, name: str, default: Any) -> Any:
        """Read a literal such as `LEARNS = False`, without running any code."""
        file = self._defining_file(name)
        return read_module(file).constants.get(name, default) if file else default

    @property
    def options(self) -> dict[str, Any]:
        """The settings that it declares, with their defaults."""
        return self.constant("OPTIONS", {})

    def get(self, name: str, default: Any = None) -> Any:
        """Import what the component defines under a name."""
        if (file := self._defining_file(name)) is None:
            return default
        if self.is_built_in:
            module = ".".join(file.relative_to(LIBRARY.parent).with_suffix("").parts)
            return getattr(importlib.import_module(module), name)
        init = file.absolute().with_name(INIT)
        with component_tracebacks():
            package = _import_package(init, run=init in self.users_files)
            if name in vars(package) and not inspect.ismodule(vars(package)[name]):
                return vars(package)[name]
            return getattr(importlib.import_module(f"{package.__name__}.{file.stem}"), name)

    def reached(self, *names: str) -> list[Path]:
        """List the modules that these names are defined in or import, the library's included."""
        files = dict.fromkeys(filter(None, map(self._defining_file, names)))
        return [module for file in files for module in modules_used(file)]

    def files(self, *names: str) -> list[Path]:
        """List every file that may affect what these names do."""
        return [*self.reached(*names), *self.users_files]

    @property
    def version(self) -> str:
        """For a training's key: a built-in's declared version, or a hash of a user's source.

        The hash leaves out Markdown files, and code that only decodes or makes examples.
        """
        if self.is_built_in:
            return VERSIONS.get(self.title, "1")
        network = self.reached(self.kind.required[0], "POSITIONS")
        excluded = {file.absolute() for file in map(self._defining_file, _NOT_TRAINED) if file}
        own = [file for file in network if not file.is_relative_to(LIBRARY)]
        own += (f for f in self.users_files if f not in excluded and f.suffix != ".md")
        built_in = (self.kind.find(name) for name in self.kind.built_in)
        used = (b for b in built_in if any(file.is_relative_to(b.path) for file in network))
        return "+".join([hash_files(own), *(each.version for each in used)])

    @property
    def users_files(self) -> list[Path]:
        """A user's component: its whole folder, or its file and the local modules it imports."""
        if self.is_built_in:
            return []
        root = self.path.absolute().parent
        used = [root / self.path.name]
        if not self.path.is_dir():
            used = [file for file in modules_used(self.path) if not file.is_relative_to(LIBRARY)]
        tops = {root / f.relative_to(root).parts[0] for f in used if f.is_relative_to(root)}
        files = (f for top in tops for f in [top, *top.rglob("*")] if f.is_file())
        return sorted(f for f in files if not _HIDDEN.search(f"/{f.relative_to(root)}"))

    def store(self, folder: Path) -> None:
        """Copy a user's component into a model's folder, which must stand alone."""
        store = folder / _STORE / self.kind.folder.name
        for file in self.users_files:
            copy = store / file.relative_to(self.path.absolute().parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)

    def error(self, name: str, message: str) -> UserError:
        """Make an error about a name that the component defines, with its file and line."""
        file = self._defining_file(name) or self.path
        return UserError(f"{file}, line {read_module(file).names[name] or 1}: `{name}` {message}")

    @contextmanager
    def reporting_errors(self, name: str) -> Iterator[None]:
        """Turn any exception from a user's component into an error at the definition of `name`."""
        try:
            with component_tracebacks():
                yield
        except Exception as error:
            if self.is_built_in or isinstance(error, UserError | OSError | MemoryError):
                raise
            cause = f"{type(error).__name__}: {error}"
            raise self.error(name, f"does not fit docs/components.md. {cause}") from error


@dataclass(frozen=True)
class Kind:
    noun: str
    folder: Path
    """Where the built-in ones are."""
    required: tuple[str, ...]
    """The names that each must define, its network first."""
    separator: str = "-"
    """What an underscore in a built-in's file name stands for."""

    @cached_property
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

    def stored_copy(self, folder: PathLike, name: str) -> Component | None:
        store = Path(folder, _STORE, self.folder.name)
        paths = filter(Path.exists, [store / f"{name}.py", store / name])
        return next((Component(self, name, path) for path in paths), None)

    def find_stored(self, folder: PathLike, name: str) -> Component:
        """Return the component that a model's folder names. All loading of models comes here."""
        trusted, copy = _TRUSTED.get(), self.stored_copy(folder, name)
        if not isinstance(trusted, bool) and (own := trusted.get(f"{self.noun} {name}")):
            return self.find(own)
        if (copy or is_path(name)) and trusted is not True:
            raise untrusted(folder, copy.path if copy else name)
        return copy or self.find(name)


ENCODERS = Kind("encoder", LIBRARY / "nn" / "encoders", ("Sublayer",))
REORDERERS = Kind("reorderer", LIBRARY / "reorder" / "reorderers", ("Network", "example", "search"))
ALIGNERS = Kind("aligner", LIBRARY / "align" / "aligners", ("align",), separator="_")


@contextmanager
def trusting(code: bool | Mapping[str, str]) -> Iterator[None]:
    """Allow model folders to run their stored code, or map components' titles to local files."""
    token = _TRUSTED.set(code)
    try:
        yield
    finally:
        _TRUSTED.reset(token)


def untrusted(folder: PathLike, code: PathLike) -> UserError:
    return UserError(
        f"Opening {folder} would run the Python code in {code}. Read that code, and if you trust "
        "it, add --trust-code, or in Python `trust_code=True`."
    )


def _import_package(init: Path, run: bool) -> ModuleType:
    """Import a user's folder, under a name that can clash with no other module's."""
    name = f"{_USER_PACKAGE}{hashlib.sha256(bytes(init.resolve())).hexdigest()[:12]}_{run:d}"
    if name not in sys.modules:
        loader = importlib.machinery.SourceFileLoader(name, str(init))
        spec = importlib.machinery.ModuleSpec(name, loader, is_package=True)
        spec.submodule_search_locations = [str(init.parent)]
        package = sys.modules[name] = importlib.util.module_from_spec(spec)
        if run:
            package.__file__ = str(init)
            loader.exec_module(package)
    return sys.modules[name]


@contextmanager
def component_tracebacks() -> Iterator[None]:
    """Turn an exception raised in a user's component into an error with its file and line."""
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
                    "Fix your component there."
                ) from error
        raise
