"""`wordorder run` and plain Snakemake, for real, on a workflow whose jobs take no time."""

import os
import pty
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from runs import ROOT, kill, start, wait_for
from wordorder.util.files import write_json

pytestmark = pytest.mark.workflow

TOY = ["--snakefile", str(Path(__file__).parent / "toy" / "Snakefile")]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT / "workflow")}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "text").write_text("a")
    return tmp_path


def run(folder, *arguments, act="work", config=(), status=0):
    process = start(folder, "run", *arguments, *TOY, "--config", f"act={act}", *config)
    output = process.communicate()[0]
    assert process.returncode == status, output
    assert "Traceback" not in output
    return output


def snakemake_without_rich(folder, *arguments):
    code = "import sys; sys.modules['rich'] = None; from snakemake.cli import main; main()"
    command = [sys.executable, "-c", code, "-c1", *TOY, *arguments]
    return subprocess.check_output(
        command, cwd=folder, env=ENVIRONMENT, stderr=subprocess.STDOUT, text=True
    )


def test_a_run_is_told_in_a_few_lines_and_a_dry_run_names_the_upstream_cause(folder, monkeypatch):
    monkeypatch.delenv("GOMP_SPINCOUNT", raising=False)
    output = run(folder)
    assert output.startswith("Config     toy, size small\n")
    assert output.count("The text is short.") == 1
    assert output.endswith("\nReport: results/toy/report.html\n")
    assert len(output.splitlines()) < 20
    assert "chatter" not in output
    stray = folder / output.partition("Other output: ")[2].split("\n")[0]
    assert "chatter: 3000 spins" in stray.read_text()

    (folder / "text").write_text("b")
    output = run(folder, "-n", config=["limit=60"])
    assert "1 finished model would be trained again only if the data" in output
    assert "  toy, seed 1\n    because text has changed" in output


def test_plain_snakemake_ends_with_the_report_or_with_what_it_would_train_again(folder):
    end = "\nReport: results/toy/report.html\n"
    output = snakemake_without_rich(folder, "--config", "act=work")
    assert "[train train] The text is short." in output
    assert output.endswith(end)
    assert snakemake_without_rich(folder, "--config", "act=work").endswith(end)
    output = snakemake_without_rich(folder, "-n", "--config", "act=work", "limit=60")
    assert output.endswith("  toy, seed 1\n    because corpus's text.limit: 80 → 60\n")


@pytest.mark.parametrize(
    ("act", "cause"), [("refuse", "text, line 2: no tab. Add one."), ("die", "memory ran out")]
)
def test_a_failed_job_ends_the_run_with_its_cause_and_its_log(folder, act, cause):
    output = run(folder.parent, "--directory", folder.name, act=act, status=1)
    assert cause in output.partition("\nFailed: train toy, seed 1\n")[2]
    assert output.endswith(f"\nLog: {folder.name}/results/toy/train.log\n")


def test_a_missing_input_is_named(tmp_path):
    assert run(tmp_path, status=1).startswith("Error: Cannot find text, which corpus needs.")


def test_another_mode_of_snakemake_prints_its_own_answer_alone(folder):
    output = run(folder, "--rulegraph")
    assert output.startswith("digraph")
    assert output.rstrip().endswith("}")


def hanging_job(folder, process):
    wait_for(process, (folder / "pid").exists)
    return psutil.Process(int((folder / "pid").read_text()))


def assert_ended(job):
    with suppress(psutil.NoSuchProcess):
        assert job.status() == psutil.STATUS_ZOMBIE


def test_sigterm_stops_the_jobs_and_the_next_run_does_the_rest(folder):
    process = start(folder, "run", "--quiet", "all", *TOY, "--config", "act=hang")
    try:
        job = hanging_job(folder, process)
        process.terminate()
        assert process.wait(timeout=60) == 128 + signal.SIGTERM
        assert_ended(job)
    finally:
        kill(process)
    # This is Snakemake's own output, without its debugging.
    output = run(folder, "--verbose")
    assert re.findall(r"localrule (\w+):", output) == ["train", "report"]
    assert "Resources before job selection" not in output
    assert output.endswith("\nReport: results/toy/report.html\n")


def test_a_terminal_gets_a_bar_and_after_ctrl_c_its_cursor_back(folder):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "wordorder", "run", *TOY, "--config", "act=hang"],
        cwd=folder,
        env=ENVIRONMENT | {"TERM": "xterm", "COLUMNS": "80", "TTY_INTERACTIVE": "1"},
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
        # A test run in the background would hand down a SIGINT that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    shown = b""
    try:
        job = hanging_job(folder, process)
        while b"1/3 jobs" not in shown:
            shown += os.read(ours, 4096)
        os.killpg(process.pid, signal.SIGINT)
        with suppress(OSError):
            while more := os.read(ours, 4096):
                shown += more
        assert process.wait(timeout=60) == 128 + signal.SIGINT
        assert_ended(job)
    finally:
        kill(process)
        os.close(ours)
    hide, show = b"\x1b[?25l", b"\x1b[?25h"
    assert 0 <= shown.rfind(hide) < shown.rfind(show) < shown.rfind(b"Stopped.")
    assert b"Traceback" not in shown


def test_a_job_dies_with_a_run_that_is_killed_and_until_then_no_second_run_starts(folder):
    process = start(folder, "run", "--quiet", "all", *TOY, "--config", "act=hang")
    try:
        job = hanging_job(folder, process)
        assert f"it is process {process.pid}" in run(folder, status=1)
        process.kill()
        process.wait()
        with suppress(psutil.NoSuchProcess):
            while job.status() != psutil.STATUS_ZOMBIE:
                assert time.time() - job.create_time() < 100, "The job lives on."
                time.sleep(0.05)
        assert run(folder).endswith("report.html\n")
    finally:
        kill(process)


def test_the_lock_of_another_host_is_cleared_only_when_asked(folder):
    theirs = {"token": "t", "host": "node7", "pid": 1, "began": 0, "on_cluster": False}
    write_json(folder / ".snakemake/wordorder/runs/t", theirs | {"writes": ["results/toy"]})
    for _ in range(2):
        assert re.search("started on node7.*--unlock", run(folder, status=1), re.S)
    run(folder, "--unlock")
    assert run(folder).endswith("report.html\n")
