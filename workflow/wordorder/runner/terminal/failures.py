"""Turn a job's log, or one of Snakemake's exceptions, into a message with advice."""

import re
import signal
import subprocess
import textwrap
from collections.abc import Iterator, Sequence

from snakemake import exceptions

from wordorder.errors import UserError, suggestion
from wordorder.plan.studies import TARGETS
from wordorder.util.job_log import BUG_NOTICE, Entry


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _signal(error: BaseException | None) -> signal.Signals | None:
    """Find the signal that ended a job, itself or under its shell."""
    for cause in _chain(error):
        if isinstance(cause, subprocess.CalledProcessError):
            number = -cause.returncode if cause.returncode < 0 else cause.returncode - 128
            return signal.Signals(number) if number in set(signal.Signals) else None
    return None


def explain_job(
    rule: str, error: BaseException | None, verdict: str, log: Sequence[Entry], printed: str
) -> str:
    """`verdict` is what a cluster's executor said, and `printed` what jobs wrote outside logs."""
    memory = (
        "Run again with fewer jobs at a time (--cores 1), less text or a smaller batch_size. "
        f"On a cluster, ask for more with --set-resources {rule}:mem_mb=N."
    )
    if errors := [entry.message for entry in log if entry.level == "ERROR"]:
        if not errors[-1].startswith(BUG_NOTICE):
            return errors[-1]
        last = errors[-1].partition("\n")[0].removeprefix(f"{BUG_NOTICE} ")
        if re.search(r"MemoryError|can't allocate memory|bad_alloc|BrokenProcessPool", errors[-1]):
            return f"It seems to have run out of memory: {last}\n{memory}"
        return f"{BUG_NOTICE} {last}\nPlease report it, with the log."
    killed = _signal(error)
    if killed == signal.SIGKILL or "OUT_OF_MEMORY" in verdict:
        return f"It was killed, most likely because memory ran out.\n{memory}"
    if "TIMEOUT" in verdict:
        return (
            "It reached its time limit.\nRun again, and a training resumes. For longer tries, "
            "raise training_minutes and max_minutes under `resources`."
        )
    if killed:
        return f"It was ended by {killed.name}.\nRun the same command again to resume."
    if verdict:
        return f"{verdict.strip()}\nThe cluster's own log of the job may say more."
    if last_lines := printed.strip().splitlines()[-3:]:
        quoted = textwrap.indent("\n".join(last_lines), "  ")
        return (
            f"It ended with no reason in its log. The last that any job printed was:\n{quoted}\n"
            "If a package is missing or broken, install wordorder again."
        )
    return (
        "It ended with no reason in its log.\nRun again with --verbose to see more. On a cluster, "
        "ask the scheduler whether it ran out of time or memory."
    )


def explain_run(error: BaseException) -> str:
    """Explain why Snakemake itself gave up."""
    text = str(error)
    if isinstance(error, exceptions.MissingRuleException):
        name = text.removeprefix("No rule to produce ").rpartition(" (if you use")[0]
        if "/" in name:
            return f"No rule makes {name}. Check its path against the config's name and corpora."
        return f"There is no target '{name}'. {suggestion(name, TARGETS)}"
    if isinstance(error, exceptions.MissingInputException):
        files = [line.strip() for line in text.partition("affected files:\n")[2].splitlines()]
        return (
            f"Cannot find {', '.join(files)}, which {error.rule} needs.\n"
            "Check the config. Relative paths start at the working directory."
        )
    # Snakemake wraps what the rules' functions raise.
    if isinstance(error, exceptions.InputFunctionException) and error.__context__:
        return explain_run(error.__context__)
    for cause in _chain(error):
        if isinstance(cause, UserError):
            return str(cause)
    if type(error).__module__.startswith("snakemake") or isinstance(error, OSError):
        return text.strip()
    return f"{BUG_NOTICE} {type(error).__name__}: {text}\nRun again with --verbose to see where."
