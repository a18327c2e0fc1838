"""`wordorder run`: start Snakemake on the packaged workflow, in the current folder."""

import argparse
import fcntl
import hashlib
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from wordorder.config.syntax import check_syntax
from wordorder.errors import UserError, suggestion
from wordorder.util.lock import hold_lock
from wordorder.util.parallel import available_cores

TARGETS = ("corpus", "reordering", "smt", "probing", "report")


def workflow_root() -> Path:
    """Find the Snakefile's folder: inside an installed package, or else above it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "_workflow" if (package / "_workflow").is_dir() else package.parent.parent


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wordorder run",
        usage="%(prog)s [TARGET] [options] [SNAKEMAKE ARGS]",
        description=f"Run a study in the current folder, or else the demo. "
        f"Targets: {', '.join(TARGETS)}.",
        epilog="Other arguments go to Snakemake: -n, for one, shows what would run.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--preset", action="append", default=[], metavar="NAME", help="a packaged first config")
    add("--configfile", "--configfiles", nargs="+", action="extend", default=[], metavar="FILE")
    add("--profile", metavar="NAME", help="a packaged profile, or any of Snakemake's")
    add("--cores", "-c", metavar="N", help="default: all")
    add("--directory", "-d", metavar="DIR", default=".", help="work in this folder instead")
    return parser


def snakemake_arguments(argv: Sequence[str]) -> tuple[list[str], Path]:
    """Return Snakemake's arguments, and the folder in which it will work."""
    root = workflow_root()
    ours, rest = _parser().parse_known_args(argv)
    # Snakemake would take a target after --configfile for a second file.
    targets = [name for name in ours.configfile if name in TARGETS and not Path(name).is_file()]
    files = [name for name in ours.configfile if name not in targets]
    for name in files:
        check_syntax(name)
    presets = {path.stem: str(path) for path in (root / "presets").glob("*.yaml")}
    for name in ours.preset:
        if name not in presets:
            raise UserError(f"There is no preset '{name}'. {suggestion(name, presets)}")
    files = [*map(presets.__getitem__, ours.preset), *files]

    arguments = ["--configfile", *files] if files else []
    if ours.profile:
        packaged = root / "profiles" / ours.profile
        is_packaged = packaged.is_dir() and not Path(ours.profile).exists()
        arguments += ["--profile", str(packaged) if is_packaged else ours.profile]
    # A profile knows its cluster's cores better than this machine does.
    if ours.cores or not ours.profile:
        arguments += ["--cores", ours.cores or str(available_cores())]
    arguments += ["--workflow-profile", str(root / "profiles" / "default")]
    arguments += ["--directory", ours.directory, "--snakefile", str(root / "Snakefile")]
    return [*arguments, *targets, *rest], Path(ours.directory)


def plain_python() -> str:
    """Return this Python by a path without spaces or quotes: Snakemake gives it to a shell bare."""
    if shlex.quote(sys.executable) == sys.executable:
        return sys.executable
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "wordorder")
    link = cache / hashlib.sha256(os.fsencode(sys.prefix)).hexdigest()[:12]
    cache.mkdir(parents=True, exist_ok=True)
    if not link.is_symlink():
        link.symlink_to(sys.prefix)
    return str(link / Path(sys.executable).relative_to(sys.prefix))


def run(argv: Sequence[str]) -> NoReturn:
    """Become Snakemake, which then holds the lock and receives the signals."""
    arguments, folder = snakemake_arguments(argv)
    if not {"-n", "--dry-run", "--dryrun"} & set(arguments):
        if not hold_lock(folder, fcntl.LOCK_EX):
            raise UserError(
                f"Another run is at work in {folder.resolve()}. "
                "Wait for it, or run in another folder."
            )
        # With no run alive, any lock of Snakemake's was left by one that was killed.
        shutil.rmtree(folder / ".snakemake" / "locks", ignore_errors=True)
    python = plain_python()
    os.execv(python, [python, "-m", "snakemake", *arguments])
