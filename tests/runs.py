"""Run the workflow from tests, as a user would."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import yaml

from wordorder.util.files import read_table

ROOT = Path(__file__).parent.parent
RELEASED = ROOT / "tests" / "released" / "c2c9fac"
TINY = yaml.safe_load((ROOT / "tests" / "workflow" / "tiny.yaml").read_text())


def start(folder, *arguments, library=ROOT / "workflow"):
    """Start `wordorder` in a process group of its own, with the package that `library` holds."""
    environment = {k: v for k, v in os.environ.items() if k != "WORDORDER_MIRROR"}
    return subprocess.Popen(
        [sys.executable, "-m", "wordorder", *map(str, arguments)],
        cwd=folder,
        env=environment | {"PYTHONPATH": str(library), "no_proxy": "127.0.0.1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def wait_for(process, condition):
    """Wait until the condition holds, and fail if the run ends first."""
    while not condition():
        assert process.poll() is None, process.communicate()[0]
        time.sleep(0.02)


def kill(process):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.communicate()


def write_config(folder, config):
    text = yaml.safe_dump(config, allow_unicode=True, sort_keys=False)
    (folder / "study.yaml").write_text(text, encoding="utf-8")


def run(folder, config, *arguments, fails=False, **options):
    write_config(folder, config)
    # Tests run side by side, and two jobs at once would both compile the same code.
    process = start(
        folder, "run", "--cores", 1, *arguments, "--configfile", "study.yaml", **options
    )
    output = process.communicate()[0]
    assert bool(process.returncode) == fails, output[-6000:]
    return output


def would_run(folder, config, *arguments, **options):
    return jobs(run(folder, config, "-n", "--verbose", *arguments, **options))


def jobs(output):
    """Read from Snakemake's own output how many jobs each rule has."""
    table = output.partition("Job stats:")[2].partition("\ntotal")[0]
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", table, re.M)}


def scores(folder, name):
    return read_table(folder / "results" / name / "scores.tsv")


def changed(config, **sections):
    """Return a config with other values in some of its sections."""
    return config | {
        key: config.get(key, {}) | value if isinstance(value, dict) else value
        for key, value in sections.items()
    }
