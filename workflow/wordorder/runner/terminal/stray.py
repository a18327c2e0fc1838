"""Keep what jobs print past their logs in a file, where it cannot tear the bar or obey escapes."""

import os
import sys
from pathlib import Path


class StrayOutput:
    """Diverts this process's standard output and error, which its jobs inherit."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._saved = {number: os.dup(number) for number in (1, 2)}
        sys.stdout.flush()
        with path.open("ab") as file:
            for number in self._saved:
                os.dup2(file.fileno(), number)

    def text(self) -> str:
        return self.path.read_text("utf-8", "replace") if self.path.exists() else ""

    def restore(self) -> None:
        sys.stdout.flush()
        for number, saved in self._saved.items():
            os.dup2(saved, number)
            os.close(saved)
        if not self.text().strip():
            self.path.unlink(missing_ok=True)
