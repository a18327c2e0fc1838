"""Feed Snakemake's events to the reporter, and read what it prints."""

import argparse
import io
import logging
import os
import subprocess
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import pytest
from snakemake.exceptions import MissingRuleException, WorkflowError

from wordorder.config.sections import Corpus, Study, Text
from wordorder.metrics.labels import SCORES
from wordorder.runner.run_plan import PlannedJob, PlannedTraining, RunPlan
from wordorder.runner.terminal.failures import explain_job, explain_run
from wordorder.runner.terminal.reporter import Reporter
from wordorder.runner.terminal.screen import Progress, Screen
from wordorder.util.files import read_table, write_table
from wordorder.util.job_log import FOLLOWED, Entry, logging_to, read_log

STUDY = Study(
    name="mine", corpora={"en": Corpus(["en"], [{"file": "a"}])}, models={}, text=Text(merges=0)
)
HOSTILE = "[red]a[/b] :smile: \x1b[2J\x9b\r\u202e"
SPELT = r"[red]a[/b] :smile: \x1b[2J\x9b\r\u202e"


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Told:
    def __init__(
        self,
        folder,
        jobs,
        dry=False,
        study=STUDY,
        with_report=True,
        stream=io.StringIO,
        **more,
    ):
        self.stream = stream()
        options = {"dryrun": dry, "executor": more.pop("executor", None), "cores": 1, "jobs": 5}
        with chdir(folder):
            screen = Screen(self.stream, self.stream)
            self.reporter = Reporter(screen, argparse.Namespace(**options), "`it`")
        self.event("workflow_started")
        self.event(None, run_plan=RunPlan(study, folder / "results", jobs, with_report, **more))

    def event(self, event, level=logging.INFO, **fields):
        record = {"event": event, "levelno": level, "created": 0, **fields}
        self.reporter.handle(logging.makeLogRecord(record))

    def fail(self, id, verdict=None, log=()):
        self.event("job_error", logging.ERROR, jobid=id, rule_name="r", rule_msg=verdict, log=log)

    def end(self):
        self.reporter.finish()
        return self.stream.getvalue()


def job(id, folder=Path(), stage="corpus", **fields):
    title = f"train {fields['training'].title}" if fields else f"job {id}"
    return PlannedJob(id, title, stage, log=folder / f"{id}.log", **fields)


def training(title="san", finished=False, changes=(), causes=()):
    return PlannedTraining(title, 2000, 1e9, list(changes) if finished else None, list(causes))


def log(job, level, *messages):
    with job.log.open("a", encoding="utf-8") as file:
        file.writelines(f"2020-01-01 10:00:00,000 {level} {message}\n" for message in messages)


def test_a_piped_run_has_a_line_a_stage_however_many_jobs_there_are(tmp_path):
    jobs = [job(id, tmp_path, f"stage{id % 8}") for id in range(130)]
    told = Told(tmp_path, jobs)
    for one in jobs:
        told.event("job_info", jobid=one.id)
        told.event(None, msg="Select jobs to execute...")
        log(one, "INFO", "Read 3 rows")
        told.reporter.tick(1)
        told.event("job_finished", job_id=one.id)
    output = told.end()
    assert output.count("jobs done") == 8
    assert len(output.splitlines()) < 25
    assert "\x1b" not in output
    assert output.endswith("\nReport: results/report.html\n")


def test_a_piped_run_of_days_gives_signs_of_life_in_few_lines(tmp_path):
    told = Told(tmp_path, [job(1, tmp_path)])
    told.event("job_info", jobid=1)
    for second in range(0, 3 * 86400, 60):
        told.reporter.tick(second)
    assert 10 < told.end().count("0/1 jobs") < 70


def test_warnings_show_once_and_at_once_but_not_those_of_an_earlier_run(tmp_path):
    first, second = job(1, tmp_path), job(2, tmp_path)
    log(first, "WARNING", "Of old.")
    os.utime(first.log, (-9, -9))
    told = Told(tmp_path, [first, second])
    told.event("job_info", jobid=1)
    told.event("job_info", jobid=2)
    told.reporter.tick(1)
    first.log.unlink()
    log(first, "WARNING", "Swapped?", "Swapped?")
    told.reporter.tick(2)
    assert "Warning: Swapped? (job 1)" in told.stream.getvalue()
    told.event("job_finished", job_id=2)
    log(second, "WARNING", "Swapped?", "Late, from a cluster.", *range(50))
    output = told.end()
    assert (output.count("Swapped?"), output.count("Late"), output.count("Of old")) == (1, 1, 0)
    assert "There are more warnings in 2.log" in output


@pytest.mark.parametrize("stream", [io.StringIO, Terminal])
def test_users_text_is_neither_markup_nor_control_codes(tmp_path, monkeypatch, stream):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "200")
    one = job(1, tmp_path, training=training(HOSTILE, True, [HOSTILE]))
    told = Told(tmp_path, [one], study=STUDY, stream=stream)
    told.event("job_info", jobid=1)
    told.event(None, logging.WARNING, msg=HOSTILE + "!")
    told.reporter.tick(1)
    told.fail(1, HOSTILE + "?")
    output = told.end()
    assert output.count(":smile:") == output.count(SPELT) >= 5
    assert "\x1b[2J" not in output


def test_the_bar_shows_a_trainings_step(tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    one = job(1, tmp_path, training=training())
    told = Told(tmp_path, [one], stream=Terminal)
    told.event("job_info", jobid=1)
    log(one, "INFO", "step 1,200/2,000: loss 1.0, 9 tokens/s, 2 days, 1:00:18 left", "dev_loss 1")
    told.reporter.tick(5)
    assert "  step 1,200/2,000" in told.end()


def test_a_dry_run_says_which_finished_models_would_be_trained_again_and_why(tmp_path):
    jobs = [
        job(1, training=training("new")),
        job(2, training=training("rnn", True, ["steps: 200 → 300"])),
        job(3, training=training("san", True, ["steps: 200 → 300"])),
        job(4, training=training("conv", True, causes=["a.en has changed"])),
    ]
    output = Told(tmp_path, jobs, dry=True).end()
    assert "1 new, 2 again, 1 only if the data differs; up to 6,000 steps" in output
    assert "2 finished models would be trained again:\n  rnn; san\n    because steps:" in output
    assert "otherwise kept:\n  conv\n    because a.en has changed\n" in output
    assert "Report" not in output


def test_after_one_study_alone_no_stale_table_or_report_is_shown(tmp_path):
    results = tmp_path / "results"
    (results / "tables").mkdir(parents=True)
    (results / "report.html").touch()
    reference = read_table(Path(__file__).parents[2] / "results/reference/kannada/scores.tsv")
    for name in "smt", "reordering":
        rows = [row for row in reference if row["study"] == name]
        write_table(results / "tables" / f"{name}-scores.tsv", SCORES, rows)
    write_table(results / "scores.tsv", SCORES, rows)
    study = replace(STUDY, corpora={"en-kn": Corpus(["en", "kn"], [{"file": "a"}])})
    output = Told(tmp_path, [], study=study, with_report=False).end()
    assert output.startswith("Nothing to be done")
    assert "the right words in the right order" in output
    assert "translates best" not in output
    assert output.endswith("\nScores: results/scores.tsv\nFor the report, run `it`\n")


def test_a_job_that_succeeds_at_its_second_try_is_not_among_the_failures(tmp_path):
    jobs = [job(id, tmp_path) for id in (1, 2, 3)]
    told = Told(tmp_path, jobs)
    (tmp_path / "slurm.log").touch()
    for one in jobs:
        told.event("job_info", jobid=one.id)
        log(one, "INFO", "Begun")
        told.fail(one.id, "SLURM status is: 'TIMEOUT'", [one.log, tmp_path / "slurm.log"])
    told.event("job_info", jobid=1)
    told.event("job_finished", job_id=1)
    told.event("error", logging.ERROR, error=WorkflowError("At least one job did not complete."))
    ending = told.end().partition("\nFailed: ")[2]
    assert ending.startswith("job 2; job 3\nIt reached its time limit.")
    assert ending.endswith("\nLog: 2.log\nLog: slurm.log\n")


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (KeyError("x"), "not an error in your input: KeyError: 'x'\nPlease report"),
        (RuntimeError("DefaultCPUAllocator: can't allocate memory\nmore"), "out of memory"),
        (MemoryError(), "--set-resources align:mem_mb"),
        (OSError(28, "No space left on device"), "No space left"),
    ],
)
def test_a_jobs_exception_is_explained_from_its_log(tmp_path, monkeypatch, capsys, error, words):
    monkeypatch.setenv(FOLLOWED, "1")
    logger = logging.getLogger("wordorder")
    for name in "handlers", "propagate", "level":
        monkeypatch.setattr(logger, name, [] if name == "handlers" else getattr(logger, name))
    forged = "a\n2020-01-01 10:00:00,000 ERROR b"

    def work():
        with logging_to(tmp_path / "log", "align"):
            logger.warning(forged)
            raise error

    with pytest.raises(SystemExit):
        work()
    logger.handlers[0].close()
    entries = read_log(tmp_path / "log")
    assert entries[:-1] == [Entry("WARNING", forged)]
    explanation = explain_job("align", None, "", entries, "")
    assert words in explanation
    assert "Traceback" not in explanation
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("status", "verdict", "words"),
    [
        (137, "", "memory ran out"),
        (-9, "", "memory ran out"),
        (-11, "", "SIGSEGV"),
        (0, "SLURM status is: 'OUT_OF_MEMORY'", "memory ran out"),
        (1, "", "  ModuleNotFoundError: numba"),
    ],
)
def test_a_job_that_left_no_reason_is_explained_from_outside(status, verdict, words):
    error = subprocess.CalledProcessError(status, "python")
    assert words in explain_job("align", error, verdict, [], "ModuleNotFoundError: numba\n")


def test_an_unknown_target_and_a_fault_in_the_rules_have_a_cure():
    assert explain_run(MissingRuleException("smtt")).endswith("Did you mean 'smt'?")
    assert "KeyError: 'x'\nRun again with --verbose" in explain_run(KeyError("x"))


def test_the_time_left_follows_the_pace_of_finished_jobs():
    jobs = list(map(job, range(100)))
    progress = Progress(jobs, 0)
    progress.done.update(jobs[:50])
    assert progress.fraction() == 0.5
    assert progress.status_line("", 1200) == "50/100 jobs, about 20 minutes left"


def test_short_jobs_do_not_hide_a_long_training():
    long, *short = job(0, training=training()), *map(job, range(1, 100))
    progress = Progress([long, *short], 0)
    progress.done.update(short)
    progress.running[long], progress.logs[long] = 0, [Entry("INFO", "step 200/2,000: loss 1")]
    assert progress.status_line("", 3600).endswith("about 9 hours left")


@pytest.mark.parametrize(
    ("executor", "device"),
    [(None, "1 CPU core; this machine shows no GPU"), ("slurm", "slurm, 5 jobs at a time")],
)
def test_a_plan_names_the_device_and_the_gpus_that_it_asks_for(tmp_path, executor, device):
    text = Told(tmp_path, [job(0)], dry=True, executor=executor, gpus=2).end()
    assert f"{device}; a training asks for 2 GPUs" in text
