import logging
import os
import re
import runpy
import subprocess
import sys
from types import SimpleNamespace

import torch

from runs import ROOT, TINY, changed, run
from wordorder.util.files import write_lines
from wordorder.util.parallel import available_cores

TOY = """
from types import SimpleNamespace
from wordorder.config.sections import Resources as Limits, Corpus, Study, Text
from wordorder.plan.networks import Needs
from wordorder.runner.session import Session
limits, corpora = Limits(1, 1, 1, 1), {"en": Corpus()}
study = Study(name="a", corpora=corpora, models={}, text=Text(merges=0), resources=limits)
Session(workflow, study, "results/a", [], lambda: None)
rule all:
    input: "a", "b", "c"
rule train:
    output: touch("{name,.}")
    resources: **Needs(study, []).training(lambda w: None)
"""


def resources(folder, config):
    """Read from a dry run what each rule asks for."""
    output = run(folder, config, "-n", "--verbose", "--cores", 16)
    found = re.findall(r"^(?:local)?rule (\w+):.*?^    resources: ([^\n]*)", output, re.M | re.S)
    return {rule: dict(re.findall(r"(\w+)=([^,]*)", listed)) for rule, listed in found}


def test_every_rule_declares_gpus_time_and_memory_that_follows_its_input(tmp_path):
    write_lines(tmp_path / "results/tiny/interim/en-kn/tokenised/train.tsv", ["x" * 999] * 50_000)
    limits = {"gpus": 2, "training_minutes": 500, "max_minutes": 300}
    systems = {"systems": [*TINY["smt"]["systems"], "neural", "guided", "monotone+lm"]}
    pairwise = {"pairwise": TINY["models"]["pairwise"] | {"pretrained": "any/encoder"}}
    config = changed(TINY, smt=systems, models=pairwise, probing={"controls": ["codelength"]})
    asked = resources(tmp_path, config | {"resources": limits})
    del asked["report"]
    assert len(asked) > 40
    assert all({"mem_mb", "runtime", "gpu"} <= wants.keys() for wants in asked.values())
    # With no tasks for each GPU, Slurm's executor starts the script once.
    training = {"gpu": "2", "nodes": "1", "runtime": "300", "tasks_per_gpu": "0"}
    assert training.items() <= asked["train_detector"].items()
    assert (asked["translate"]["gpu"], asked["tune"]["gpu"]) == ("1", "0")
    named = re.findall(r"{(.*)}:slurm_partition=gpu", (ROOT / "docs/clusters.md").read_text())
    assert {rule for rule, wants in asked.items() if wants["gpu"] != "0"} == set(
        ",".join(named).split(",")
    )
    assert asked["split_corpus"]["mem_mb"] == "1050"


def test_the_aligners_time_follows_its_model_and_its_text(tmp_path):
    write_lines(tmp_path / "results/tiny/corpus/en-kn/train.en", ["x" * 999] * 50_000)
    asked = resources(tmp_path, changed(TINY, alignment={"model": "eflomal"}))["align"]
    assert (asked["runtime"], asked["mem_mb"]) == ("45", "2000")


def test_each_shard_of_the_pretrained_aligner_asks_for_a_gpu_and_its_share_of_time(tmp_path):
    write_lines(tmp_path / "results/tiny/corpus/en-kn/train.en", ["x" * 999] * 50_000)
    config = changed(TINY, alignment={"model": "pretrained", "shards": 5}, resources={"gpus": 2})
    asked = resources(tmp_path, config)
    assert [asked["align_shard"][key] for key in ("runtime", "mem_mb", "gpu")] == [
        "35",
        "4000",
        "1",
    ]
    assert asked["align"]["gpu"] == "0"


def test_only_a_long_training_and_the_jobs_that_apply_networks_take_a_card(tmp_path, two_cards):
    long = changed(TINY, models={"translation": TINY["models"]["translation"] | {"steps": 10**6}})
    taken = {rule: wants.get("local_gpus") for rule, wants in resources(tmp_path, long).items()}
    assert (taken["train_translator"], taken["translate"]) == ("1", "1")
    assert (taken["train_detector"], taken["train_reorderer"], taken["tune"]) == ("0", "0", "0")


def test_the_next_trainings_data_can_be_made_while_one_trains(tmp_path):
    config = changed(TINY, smt={"systems": ["neural", "guided"]}, resources={"workers": 8})
    output = run(tmp_path, config, "-n", "--verbose", "--cores", 8)
    jobs = dict(re.findall(r"^rule (\w+):(.*?)^    resources:", output, re.M | re.S))
    wide = {rule for rule, listed in jobs.items() if "threads: 8" in listed}
    feeding = set(filter(re.compile("examples|subwords|bpe").search, jobs))
    assert "tune_guided" in wide
    assert len(feeding) == 8
    assert not feeding & wide


def toy_run(folder, text=TOY):
    """Run plain Snakemake with our resources, on three trainings that ask for a GPU each."""
    (folder / "Snakefile").write_text(text)
    command = [sys.executable, "-m", "snakemake", "--cores", "8"]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "workflow")}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return done.stderr


def test_a_wide_job_takes_the_cores_that_trainings_leave_before_the_next_training(tmp_path):
    """Each training but the first waits for the wide job, which so must not wait for them."""
    rules = """rule all:
    input: "wide", expand("trained{n}", n=range(4))
rule train:
    output: touch("trained{n}")
    priority: 1
    threads: 4
    shell: "mkdir first || timeout 60 sh -c 'until test -e wide; do sleep 0.1; done'"
rule wide:
    output: "wide"
    threads: 8
    shell: "echo {threads} > wide"
"""
    toy_run(tmp_path, TOY.partition("rule all")[0] + rules)
    assert (tmp_path / "wide").read_text() == "4\n"


def test_until_may_name_a_rule_and_one_that_follows_it(tmp_path):
    run(tmp_path, TINY, "--until", "read_sources", "tokenise")
    assert (tmp_path / "results/tiny/interim/en-kn/tokenised/train.tsv").exists()
    assert not (tmp_path / "results/tiny/corpus").exists()


def test_snakemake_starts_no_more_jobs_than_there_are_cards(tmp_path, two_cards):
    output = toy_run(tmp_path)
    assert re.findall(r"Execute (\d) jobs", output)[0] == "2"
    assert "resources.gpus" not in output


def test_plain_snakemake_warns_if_there_is_no_card_and_holds_no_job_back(tmp_path):
    output = toy_run(tmp_path)
    assert re.findall(r"Execute (\d) jobs", output)[0] == "3"
    assert "`resources.gpus` is 1, but nvidia-smi shows no GPU" in output


def test_a_job_takes_no_more_threads_than_the_machine_has_cores(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(torch, "set_num_threads", asked.append)
    monkeypatch.setattr("logging.getLogger", lambda *_: logging.Logger("job"))
    (tmp_path / ".part77.out").write_text("left by a killed job")
    files = {"input": {}, "output": {tmp_path / "out": []}, "log": [tmp_path / "log"]}
    snakemake = SimpleNamespace(rule="a", threads=512, resources={}, params={}, **files)
    snakemake.config = {"components": {}}
    job = runpy.run_path(str(ROOT / "workflow" / "scripts" / "job.py"))["run"]
    script = {"__name__": "__main__", "snakemake": snakemake, "job": job}
    exec("job(lambda: None)", script)
    monkeypatch.undo()
    assert asked == [available_cores()]
    assert [path.name for path in tmp_path.iterdir()] == ["log"]
