import logging
import re
import runpy
from types import SimpleNamespace

import torch

from runs import ROOT, TINY, run
from wordorder.util.files import write_lines
from wordorder.util.parallel import available_cores


def resources(folder, config):
    """Read from a dry run what each rule asks for."""
    output = run(folder, config, "-n", "--verbose", "--cores", 16)
    found = re.findall(r"^(?:local)?rule (\w+):.*?^    resources: ([^\n]*)", output, re.M | re.S)
    return {rule: dict(re.findall(r"(\w+)=([^,]*)", listed)) for rule, listed in found}


def test_every_rule_declares_memory_time_and_gpus(tmp_path):
    limits = {"gpus": 2, "training_minutes": 500, "max_minutes": 300}
    asked = resources(tmp_path, TINY | {"resources": limits})
    del asked["report"]
    assert len(asked) > 40
    assert all({"mem_mb", "runtime", "gpu"} <= wants.keys() for wants in asked.values())
    # With no tasks for each GPU, Slurm's executor starts the script once.
    training = {"gpu": "2", "runtime": "300", "tasks_per_gpu": "0"}
    assert training.items() <= asked["train_detector"].items()
    assert (asked["translate"]["gpu"], asked["tune"]["gpu"]) == ("1", "0")


def test_memory_follows_the_size_of_the_input(tmp_path):
    write_lines(tmp_path / "results/tiny/interim/en-kn/tokenised/train.tsv", ["x" * 999] * 50_000)
    assert resources(tmp_path, TINY)["split_corpus"]["mem_mb"] == "1050"


def test_a_job_takes_no_more_threads_than_the_machine_has_cores(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(torch, "set_num_threads", asked.append)
    monkeypatch.setattr("logging.getLogger", lambda *_: logging.Logger("job"))
    (tmp_path / ".part77.out").write_text("left by a killed job")
    snakemake = SimpleNamespace(
        rule="test", log=[tmp_path / "log"], output=[tmp_path / "out"], threads=512
    )
    job = runpy.run_path(str(ROOT / "workflow" / "scripts" / "job.py"))["run_job"]
    script = {"__name__": "__main__", "snakemake": snakemake, "job": job}
    exec("@job\ndef main(snakemake): pass", script)
    monkeypatch.undo()
    assert asked == [available_cores()]
    assert [path.name for path in tmp_path.iterdir()] == ["log"]
