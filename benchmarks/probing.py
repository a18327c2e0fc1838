"""Time the probing of a Hugging Face checkpoint, and compare it with one pass of the encoder.

Usage: python benchmarks/probing.py TEXT [--released FOLDER] [--instances 1000] [--steps 150]

TEXT has tokenised sentences. FOLDER is a copy of the first release (`git archive c2c9fac`), which
then gets the same instances, settings and seed. Times are CPU seconds on one thread, of training
and of detection in the dev and test sets. Those of the imports are given apart.
"""

import argparse
import importlib
import json
import logging
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

SETS = ("train", "dev", "test")


def seconds(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def prepare(options: argparse.Namespace, folder: Path) -> None:
    from wordorder.nn.pretrained import fetch
    from wordorder.probe.examples import write_wrd_examples
    from wordorder.probe.moves import sample
    from wordorder.probe.pretrained import pretrained_tokenizer
    from wordorder.util.files import read_lines

    fetch(options.checkpoint, folder / "checkpoint")
    tokenizer = pretrained_tokenizer(folder / "checkpoint" / "text")
    lines = sorted(set(read_lines(options.text)))
    random.Random(1).shuffle(lines)
    for name, count in zip(SETS, (options.instances, options.dev, options.test), strict=True):
        sentences, lines = [line.split() for line in lines[:count]], lines[count:]
        x, y = folder / f"{name}.x", folder / f"{name}.y"
        sample(sentences.__iter__, name, x, y, count=count, max_tokens=80, seed=1)
        write_wrd_examples(x, y, tokenizer, folder / name)


def one_pass(folder: Path) -> float:
    """Time the encoder alone, over every instance once."""
    import torch

    from wordorder.nn.batches import group, load_batch
    from wordorder.nn.dataset import Examples
    from wordorder.probe.pretrained import PretrainedReader

    torch.set_num_threads(1)
    reader = PretrainedReader(folder / "checkpoint")
    start = time.process_time()
    with torch.no_grad():
        for examples in (Examples(folder / name) for name in SETS):
            for indices in group(examples.sizes, 1000):
                reader(load_batch(examples, indices, torch.device("cpu"))["source"])
    return time.process_time() - start


def current(folder: Path, out: Path, plan: dict[str, Any]) -> list[Callable[[], object]]:
    from wordorder.nn.batches import Training
    from wordorder.nn.train.fitting import Fit
    from wordorder.probe.detection import load_detector
    from wordorder.probe.training import train_detector

    # The folder of a bare training lacks a unit and a layer, and every layer is scored here.
    logging.getLogger(load_detector.__module__).setLevel(logging.ERROR)
    job = Fit(folder / "train", folder / "dev", Training(**plan), out / "model", out / "resume")
    xs = {name: folder / f"{name}.x" for name in SETS[1:]}
    return [
        partial(train_detector, "pretrained", None, 0.0, job, checkpoint=folder / "checkpoint"),
        lambda: load_detector(out / "model").predict(xs, out / "moves"),
    ]


def released(folder: Path, out: Path, plan: dict[str, Any]) -> list[Callable[[], object]]:
    fitting, training, detection = (
        importlib.import_module(f"wordorder.{name}")
        for name in ("nn.fitting", "probe.training", "probe.detection")
    )
    job = fitting.Fit(folder / "train", folder / "dev", plan, out / "model")
    sets = [folder / name for name in SETS[1:]]
    return [
        partial(training.train_detector, "pretrained", job, checkpoint=folder / "checkpoint"),
        partial(detection.detect, out / "model", sets, out / "moves", "best"),
    ]


def measure(version: str, folder: Path, plan: dict[str, Any]) -> None:
    """Print a row of the table. This runs in a process of its own, which has that version."""
    import numpy as np
    import transformers

    out = folder / version
    jobs = {"current": current, "released": released}[version](folder, out, plan)
    # transformers imports most of itself only when a model's class is asked for.
    transformers.MODEL_MAPPING[type(transformers.AutoConfig.from_pretrained(folder / "checkpoint"))]
    imports, (training, detection) = time.process_time(), map(seconds, jobs)
    dev, test = (
        (np.load(out / "moves" / f"{name}.npy") == np.loadtxt(folder / f"{name}.y", int))
        .all(-1)
        .mean(-1)
        for name in SETS[1:]
    )
    layer = max(range(len(dev)), key=lambda index: (dev[index], index))
    times = (f"{value:.1f}" for value in (imports, training, detection, training + detection))
    both = [f"{100 * value:.1f}" for value in test]
    print(version, *times, layer, both[layer], " ".join(both), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text")
    parser.add_argument("--checkpoint", default="distilbert/distilbert-base-uncased")
    parser.add_argument("--released", type=Path)
    sizes = {"instances": 1000, "dev": 300, "test": 500, "steps": 150, "validate-every": 15}
    for name, default in (sizes | {"batch-size": 1000}).items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    plan = {key: getattr(options, key) for key in ("steps", "validate_every", "batch_size")}
    plan |= {"learning_rate": 0.001, "seed": 1}
    versions = {"current": Path(__file__).parents[1], "released": options.released}
    with tempfile.TemporaryDirectory() as folder:
        prepare(options, Path(folder))
        print(f"One pass of the encoder over all instances: {one_pass(Path(folder)):.1f} s")
        print("version\timports\ttraining\tdetection\tsum\tlayer\tBoth\tby layer", flush=True)
        for version, root in versions.items():
            if root:
                settings = {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": ""}
                settings["PYTHONPATH"] = str(root / "workflow")
                command = [sys.executable, __file__, "--measure", version, folder, json.dumps(plan)]
                subprocess.run(command, env=os.environ | settings, check=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(sys.argv[2], Path(sys.argv[3]), json.loads(sys.argv[4]))
    else:
        main()
