"""`wordorder run`: start Snakemake on the packaged workflow, in the current folder."""

import argparse
import gc
import hashlib
import io
import os
import shlex
import sys
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stderr
from importlib import metadata
from pathlib import Path

from wordorder.config.load import check_syntax
from wordorder.errors import UserError, suggestion
from wordorder.paths import ROOT
from wordorder.plan.studies import TARGETS
from wordorder.runner.lock import Stopper
from wordorder.util.files import cache_folder
from wordorder.util.job_log import printable
from wordorder.util.parallel import available_cores

SNAKEMAKE = "9.27"
"""The one series whose internals the runner knows."""
# Snakemake's options, by their names once parsed.
_NEEDING_ITS_OUTPUT = (
    *("quiet", "verbose", "printshellcmds", "logger", "show_failed_logs", "debug", "debug_dag"),
    *("touch", "immediate_submit", "edit_notebook", "draft_notebook", "lint"),
)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wordorder run",
        usage="%(prog)s [TARGET] [options] [SNAKEMAKE ARGS]",
        description=f"Run a study in the current folder, or else the demo. "
        f"Targets: {', '.join(TARGETS)}.",
        epilog="Other arguments go to Snakemake: -n, for one, shows the plan and runs nothing.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--preset", action="append", default=[], metavar="NAME", help="a packaged first config")
    add("--configfile", "--configfiles", nargs="+", action="extend", default=[], metavar="FILE")
    add("--profile", metavar="NAME", help="a packaged profile, or any of Snakemake's")
    add("--cores", "-c", metavar="N", help="default: all")
    add("--directory", "-d", metavar="DIR", default=".", help="work in this folder instead")
    add("--verbose", action="count", default=0, help="Snakemake's own output; twice, to debug it")
    return parser


def snakemake_arguments(argv: Sequence[str]) -> tuple[list[str], argparse.Namespace]:
    """Return Snakemake's arguments, and our own options."""
    ours, rest = _parser().parse_known_args(argv)
    # Snakemake would take a target after --configfile for a second file.
    targets = [name for name in ours.configfile if name in TARGETS and not Path(name).is_file()]
    files = [name for name in ours.configfile if name not in targets]
    for name in files:
        check_syntax(name)
    presets = {path.stem: str(path) for path in (ROOT / "presets").glob("*.yaml")}
    for name in ours.preset:
        if name not in presets:
            raise UserError(f"There is no preset '{name}'. {suggestion(name, presets)}")
    files = [*map(presets.__getitem__, ours.preset), *files]

    arguments = ["--configfile", *files] if files else []
    if ours.profile:
        packaged = ROOT / "profiles" / ours.profile
        is_packaged = packaged.is_dir() and not Path(ours.profile).exists()
        arguments += ["--profile", str(packaged) if is_packaged else ours.profile]
    # A profile knows its cluster's cores better than this machine does.
    if ours.cores or not ours.profile:
        arguments += ["--cores", ours.cores or str(available_cores())]
    if ours.verbose > 1:
        arguments.append("--verbose")
    arguments += ["--workflow-profile", str(ROOT / "profiles" / "default")]
    arguments += ["--directory", ours.directory, "--snakefile", str(ROOT / "Snakefile")]
    return [*arguments, *targets, *rest], ours


def plain_python() -> str:
    """Return this Python by a path without spaces or quotes: Snakemake gives it to a shell bare."""
    if shlex.quote(sys.executable) == sys.executable:
        return sys.executable
    cache = cache_folder()
    link = cache / hashlib.sha256(os.fsencode(sys.prefix)).hexdigest()[:12]
    cache.mkdir(parents=True, exist_ok=True)
    if not link.is_symlink():
        link.symlink_to(sys.prefix)
    return str(link / Path(sys.executable).relative_to(sys.prefix))


def _parse(arguments: list[str]) -> tuple[argparse.ArgumentParser, argparse.Namespace]:
    """Let Snakemake read its options and profiles, without its three screens of usage."""
    from snakemake.cli import parse_args
    from snakemake.exceptions import CliException, WorkflowError

    try:
        with redirect_stderr(io.StringIO()) as said:
            return parse_args(arguments)
    except (CliException, WorkflowError) as error:
        raise UserError(printable(str(error))) from None
    except SystemExit as stop:
        if stop.code:
            problem = said.getvalue().strip().rpartition("\n")[2].split("rror: ", 1)[-1]
            hint = "`wordorder run --help` and `snakemake --help` list the options."
            if "--executor" in problem:
                hint = "Install its plugin. The extra `cluster` has those of the packaged profiles."
            print(f"wordorder: {printable(problem)}\n{hint}", file=sys.stderr)
        raise


def run(argv: Sequence[str]) -> int:
    """Run Snakemake in this process, which holds the lock and receives the signals."""
    arguments, ours = snakemake_arguments(argv)
    if not (version := metadata.version("snakemake")).startswith(f"{SNAKEMAKE}."):
        raise UserError(f"This is Snakemake {version}. Run: pip install 'snakemake=={SNAKEMAKE}.*'")
    # These take a second to load, which `--help` and a misspelt preset need not wait for.
    gc.set_threshold(50_000)  # collecting among their many objects would only slow that
    from snakemake.cli import args_to_api
    from snakemake.exceptions import print_exception
    from snakemake.logging import logger

    from wordorder.runner.patches import warm_starts
    from wordorder.runner.session import PLUGIN
    from wordorder.runner.terminal.plugin import COMMAND

    parser, options = _parse(arguments)
    sys.executable = plain_python()
    logger.propagate = False
    local = options.executor in (None, "local")
    stopper = Stopper(local=local)
    logger.addFilter(stopper)
    if not ours.verbose and not any(getattr(options, name) for name in _NEEDING_ITS_OUTPUT):
        options.logger = [PLUGIN]
    rest = [word for word in argv if word not in {*options.targets, *TARGETS}]
    COMMAND.set((options, f"`{shlex.join(['wordorder', 'run', *rest])}`"))
    succeeded = False
    try:
        stopper.listen()
        with warm_starts() if local else nullcontext():
            succeeded = args_to_api(options, parser)
    except KeyboardInterrupt:
        pass
    except Exception as error:
        print_exception(error)
    finally:
        stopper.wait()
    if stopper.signal and not succeeded:
        return 128 + stopper.signal
    return 0 if succeeded else 1
