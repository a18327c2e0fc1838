"""Feed Snakemake's events to the narrator, and read what it prints."""

import io
import logging
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from snakemake.exceptions import MissingRuleException, WorkflowError

from wordorder.config.sections import Corpus, Resources, Study, Text
from wordorder.metrics.labels import SCORES
from wordorder.runner.agenda import Agenda, PlannedJob, PlannedTraining
from wordorder.runner.terminal.failures import explain_job, explain_run
from wordorder.runner.terminal.narrator import Invocation, Narrator
from wordorder.runner.terminal.screen import Progress, Screen
from wordorder.runner.terminal.summary import Machine, roughly
from wordorder.util.files import read_table, write_table
from wordorder.util.job_log import FOLLOWED, Entry, logging_to, read_log, stamp

STUDY = Study(
    name="mine", corpora={"en": Corpus(["en"], [{"file": "a"}])}, models={}, text=Text(merges=0)
)
TWO_CORES = Machine(2)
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
        machine=TWO_CORES,
    ):
        self.stream = stream()
        invocation = Invocation(dry, folder, "`it`", machine)
        self.narrator = Narrator(Screen(self.stream, self.stream), invocation)
        self.event("workflow_started")
        self.event(None, agenda=Agenda(study, folder / "results", jobs, with_report))

    def event(self, event, level=logging.INFO, **fields):
        record = {"event": event, "levelno": level, "created": 0, **fields}
        self.narrator.handle(logging.makeLogRecord(record))

    def fail(self, id, verdict=None, log=()):
        self.event("job_error", logging.ERROR, jobid=id, rule_name="r", rule_msg=verdict, log=log)

    def end(self):
        self.narrator.finish()
        return self.stream.getvalue()


def job(id, folder=Path(), stage="corpus", **fields):
    return PlannedJob(id=id, name=f"job {id}", stage=stage, log=folder / f"{id}.log", **fields)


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
        told.narrator.tick(1)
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
        told.narrator.tick(second)
    assert 10 < told.end().count("0/1 jobs") < 70


def test_warnings_show_once_and_at_once_but_not_those_of_an_earlier_run(tmp_path):
    first, second = job(1, tmp_path), job(2, tmp_path)
    log(first, "WARNING", "Of old.")
    told = Told(tmp_path, [replace(first, old_log=stamp(first.log)), second])
    told.event("job_info", jobid=1)
    told.event("job_info", jobid=2)
    told.narrator.tick(1)
    first.log.unlink()
    log(first, "WARNING", "Swapped?", "Swapped?")
    told.narrator.tick(2)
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
    told.narrator.tick(1)
    told.fail(1, HOSTILE + "?")
    output = told.end()
    assert output.count(":smile:") == output.count(SPELT) >= 6
    assert "\x1b[2J" not in output


def test_the_bar_shows_a_trainings_step(tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    one = job(1, tmp_path, training=training())
    told = Told(tmp_path, [one], stream=Terminal)
    told.event("job_info", jobid=1)
    log(one, "INFO", "Resuming after step 1000")
    log(one, "INFO", "step 1,200/2,000: loss 1.0, 9 tokens/s, 2 days, 1:00:18 left", "dev_loss 1")
    told.narrator.tick(5)
    output = told.end()
    for words in "step 1,200/2,000", "Resuming after step 1000: train san":
        assert words in output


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
    assert "Reordering" in output
    assert "Translation" not in output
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
        (KeyError("x"), "not in your input: KeyError: 'x'\nPlease report"),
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
    explanation = explain_job("align", entries, None, "", "")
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
    assert words in explain_job("align", [], error, verdict, "ModuleNotFoundError: numba\n")


def test_an_unknown_target_and_a_fault_in_the_rules_have_a_cure():
    assert explain_run(MissingRuleException("smtt")).endswith("Did you mean 'smt'?")
    assert "KeyError: 'x'\nRun again with --verbose" in explain_run(KeyError("x"))


def test_a_guess_has_no_more_digits_than_it_deserves():
    assert [roughly(s) for s in (9, 70, 1300, 9000)] == [
        *("under a minute", "about a minute", "about 20 minutes", "about 2 hours")
    ]


def test_the_time_left_follows_the_pace_of_finished_jobs():
    progress = Progress(Agenda(STUDY, Path(), [job(id) for id in range(100)], True), 0)
    for id in range(50):
        progress.start(id, 20 * id)
        progress.finish(id)
    assert progress.fraction() == 0.5
    assert progress.standing("", 1200) == "50/100 jobs, about 20 minutes left"


def test_short_jobs_do_not_hide_a_long_training():
    jobs = [job(0, training=training()), *map(job, range(1, 100))]
    progress = Progress(Agenda(STUDY, Path(), jobs, True), 0)
    for id in range(100):
        progress.start(id, 0)
    for id in range(1, 100):
        progress.finish(id)
    progress.running[0].step = 200
    assert progress.standing("", 3600).endswith("about 9 hours left")


@pytest.mark.parametrize(
    ("machine", "asked", "takes_gpu", "warning"),
    [
        (Machine(2), 1, True, "`resources.gpus` is 1, but nvidia-smi shows no GPU"),
        (Machine(2, ["A"]), 2, True, "`resources.gpus` is 2, but this machine shows"),
        (Machine(2, ["A"]), 1, True, None),
        (Machine(2), 1, False, None),
        (Machine(2, executor="slurm"), 1, True, None),
        (Machine(2), 0, True, None),
    ],
)
def test_a_plan_warns_of_gpus_that_it_wants_and_lacks(tmp_path, machine, asked, takes_gpu, warning):
    study = replace(STUDY, resources=Resources(1, asked, 1, 1))
    text = Told(
        tmp_path, [job(0, takes_gpu=takes_gpu)], dry=True, study=study, machine=machine
    ).end()
    assert f"Warning: {warning}" in text if warning else "Warning" not in text


def test_a_plan_says_why_a_gpu_will_lie_idle(tmp_path):
    for takes_gpu in True, False:
        jobs = [job(0, training=training(), takes_gpu=takes_gpu)]
        text = " ".join(Told(tmp_path, jobs, machine=Machine(2, ["A"])).end().split())
        assert ("are brief, and use the CPU" in text) != takes_gpu
