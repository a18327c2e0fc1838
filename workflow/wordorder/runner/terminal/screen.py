"""Draw on the terminal with rich, or write plain lines where there is none.

All text passes through `_text`, so none of it is read as markup or as control codes.
"""

import textwrap
from collections.abc import Mapping
from typing import TextIO

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from wordorder.runner.terminal.progress import Progress
from wordorder.runner.terminal.words import clock, roughly
from wordorder.util.job_log import printable

MOST_JOBS = 8


def _text(words: str, style: str = "") -> Text:
    return Text(printable(words), style, no_wrap=True, overflow="ellipsis")


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """A reader that has seen enough, as `head` does, should not end the jobs."""
        self.quiet = True


class Screen:
    def __init__(self, out: TextIO, err: TextIO, colour: bool = True) -> None:
        self._out = _Console(file=out, no_color=None if colour else True)
        self._err = _Console(file=err, no_color=None if colour else True)
        if out.isatty() and err.isatty():
            # Only lines of the bar's own console go neatly above it.
            self._err = self._out
        self.interactive = out.isatty() and self._out.is_interactive
        self._live: Live | None = None

    def say(self, words: str = "", style: str = "", label: str = "", error: bool = False) -> None:
        """Print lines, the first behind a label. `style` is the label's, if there is one."""
        console = self._err if error else self._out
        lines = printable(words).split("\n")
        if console.file.isatty():
            room = max(console.width - len(label), 20)
            lines = [part for line in lines for part in _wrap(line, room)]
        body = _text(("\n" + " " * len(label)).join(lines), "" if label else style)
        console.print(Text.assemble(_text(label, style), body), soft_wrap=True)

    def verbatim(self, line: str) -> None:
        """Print a path or a command in one piece, so that it can be copied."""
        self._out.print(_text(line, "bold"), soft_wrap=True)

    def table(self, rows: Mapping[str, str]) -> None:
        width = max(map(len, rows)) + 2
        for label, words in rows.items():
            self.say(words, "bold", label.ljust(width))

    def show(self, progress: Progress, status: str, now: float) -> None:
        if not self._live:
            self._live = Live(
                console=self._out,
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()
        self._live.update(_bar_and_jobs(progress, status, now), refresh=True)

    def clear(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None


def _wrap(line: str, width: int) -> list[str]:
    indent = " " * (len(line) - len(line.lstrip(" ")))
    wrapper = textwrap.TextWrapper(
        width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return wrapper.wrap(line) or [""]


def standing(progress: Progress, status: str, now: float) -> str:
    """Say how far the run is. A `status` takes the place of the time left."""
    if not status and (left := progress.seconds_left(now)) is not None:
        status = f"{roughly(left)} left"
    return f"{len(progress.took)}/{len(progress.jobs)} jobs{status and ', '}{status}"


def _bar_and_jobs(progress: Progress, status: str, now: float) -> RenderableType:
    bar = Table.grid(padding=(0, 2))
    bar.add_row(
        _text(f"{clock(now - progress.began):>7}"),
        ProgressBar(1, progress.fraction(), width=24, complete_style="green"),
        _text(standing(progress, status, now)),
    )
    lines = []
    for attempt in list(progress.running.values())[:MOST_JOBS]:
        job = attempt.job
        detail = "" if job.training else job.purpose
        if attempt.step:
            detail = "step {:,}/{:,}".format(*attempt.step)
        line = _text("").append_text(_text(f"{clock(now - attempt.began):>7}  ", "dim"))
        line.append_text(_text(job.title.replace("\n", " ")))
        lines.append(line.append_text(_text(f"  {detail}", "dim")))
    if len(progress.running) > MOST_JOBS:
        lines.append(_text(f"{'':9}and {len(progress.running) - MOST_JOBS} more", "dim"))
    return Group(bar, *lines)
