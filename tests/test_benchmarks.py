"""The benchmarks that need only parallel text still run, here on a little generated text."""

import subprocess
import sys

import pytest

from runs import ROOT
from wordorder.sources.demo import generate
from wordorder.util.files import write_lines


@pytest.mark.parametrize(
    ("command", "last_row"),
    [
        ("stages.py a.en a.kn --languages en kn --pairs 2500 3000 --instances 100", "one step"),
        ("phrase_system.py a.en a.kn a.links a.en --pairs 200 400", "translate"),
    ],
)
def test_a_benchmark_reaches_its_last_row(tmp_path, command, last_row):
    sides = list(zip(*generate(3000, 1, ["en", "kn"]), strict=True))
    for name, lines in zip(["a.en", "a.kn", "a.links"], [*sides, ["0-0"] * 3000], strict=True):
        write_lines(tmp_path / name, lines)
    script, *arguments = command.split()
    command = [sys.executable, ROOT / "benchmarks" / script, *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert last_row in done.stdout
