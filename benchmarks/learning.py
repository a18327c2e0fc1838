"""Race eole to one dev BLEU, in CPU seconds of training on one core.

Usage: python benchmarks/learning.py SRC TGT DEV_SRC DEV_TGT --eole PROGRAM [--steps 1200]

The texts are tokenised. Both get the same pieces, shape and batch size, those of `neural` at size
`small`, and both let their learning rate fall to 0. eole takes --steps at each of --rates, and its
best BLEU is the goal. We then train afresh for ever more steps, at each of --own-rates, until we
reach that. Searches are greedy, and neither they nor the start-up are timed.
"""

import argparse
import itertools
import os
import re
import resource
import tempfile
import time
from pathlib import Path
from typing import Any

import torch
from training import eole_config, prepare, prepare_eole, run_eole, size_settings

from wordorder.config.models import Architecture
from wordorder.config.types import structure
from wordorder.metrics.scoring import score
from wordorder.nn.batches import Training, batch_stream
from wordorder.nn.beam import generate
from wordorder.nn.dataset import Examples
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.train.updates import Updater
from wordorder.text import bpe
from wordorder.text.subwords import Subwords
from wordorder.util.files import read_lines, read_tokens

SHARES = 0.25, 0.3, 0.35, 0.4, 0.5, 0.7, 1, 1.5, 2
"""Of eole's steps."""
Outcome = tuple[list[list[str]], float, int]
"""Translations of the dev set, CPU seconds and parameters."""


def ours(settings: dict[str, Any], steps: int, dev: Path, folder: Path) -> Outcome:
    subwords, examples = Subwords.load(folder / "subwords"), Examples(folder / "examples")
    plan = structure(Training, settings | {"steps": steps, "seed": 1})
    torch.manual_seed(1)
    model = Seq2Seq(structure(Architecture, settings), [len(subwords.vocabulary)])
    updater, start = Updater(model, examples, plan), time.process_time()
    batches = batch_stream(examples.sizes, plan.batch_size, plan.batch_unit, plan.seed)
    for step in range(1, steps + 1):
        updater.update(step, [next(batches)])
    seconds = time.process_time() - start
    outputs = generate(model, list(map(subwords.encode, read_tokens(dev))), 1, 0)
    return list(map(subwords.decode, outputs)), seconds, sum(p.numel() for p in model.parameters())


def train_eole(
    program: str, settings: dict[str, Any], steps: int, rate: float, folder: Path
) -> tuple[float, int]:
    config = eole_config(settings, steps)
    config["training"] |= {"model_path": "model", "save_checkpoint_steps": steps}
    config["training"] |= {"optim": "adamw", "weight_decay": 0.01, "adam_beta2": 0.98}
    config["training"] |= {"learning_rate": rate, "param_init_method": "xavier_uniform"}
    config["training"] |= {"decay_method": "cosine", "warmup_steps": max(1, steps // 10)}
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    log = run_eole(program, "train", config, folder)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return seconds, int(re.findall(r"number of parameters: (\d+)", log)[0])


def theirs(
    program: str, settings: dict[str, Any], steps: int, rate: float, folder: Path
) -> Outcome:
    seconds, parameters = train_eole(program, settings, steps, rate, folder)
    config = {"model_path": "model", "src": "dev", "output": "output", "beam_size": 1}
    config |= {"compute_dtype": "fp32", "self_attn_backend": "pytorch", "max_length": 100}
    run_eole(program, "predict", config, folder)
    return list(map(bpe.decode, read_tokens(folder / "output"))), seconds, parameters


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", nargs=4, type=Path)
    parser.add_argument("--eole", metavar="PROGRAM", required=True)
    parser.add_argument("--steps", type=int, default=1200)
    parser.add_argument("--rates", nargs="+", type=float, default=[0.001, 0.002, 0.004])
    parser.add_argument("--own-rates", nargs="+", type=float, default=[0.016, 0.008])
    options = parser.parse_args()
    source, target, dev, reference = options.texts
    os.environ["OMP_NUM_THREADS"] = "1"
    torch.set_num_threads(1)
    size, program = size_settings("small"), options.eole
    settings = size["models"]["neural"]

    def report(name: str, steps: int, outcome: Outcome, start_up: float = 0) -> float:
        outputs, seconds, parameters = outcome
        bleu = score(list(map(" ".join, outputs)), list(read_lines(reference)))["bleu"]
        print(f"{name}\t{parameters}\t{steps}\t{seconds - start_up:.0f}\t{bleu:.2f}", flush=True)
        return bleu

    print("trainer\tparameters\tsteps\tCPU seconds\tdev BLEU")
    with tempfile.TemporaryDirectory() as scratch:
        folder, steps = Path(scratch), options.steps
        prepare([source, target], size["text"]["merges"], folder, False)
        prepare_eole({"src": source, "tgt": target, "dev": dev}, folder)
        start_up, _ = train_eole(program, settings, 2, 0.001, folder)
        goal = max(
            report(f"eole, {rate}", steps, theirs(program, settings, steps, rate, folder), start_up)
            for rate in options.rates
        )
        for share, rate in itertools.product(SHARES, options.own_rates):
            own, tried = round(steps * share), settings | {"learning_rate": rate}
            if report(f"wordorder, {rate}", own, ours(tried, own, dev, folder)) >= goal:
                break


if __name__ == "__main__":
    main()
