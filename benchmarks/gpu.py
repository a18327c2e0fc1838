"""Print the GPU table of docs/performance.md, as Markdown.

Usage: python benchmarks/gpu.py [SRC TGT] [--eole PROGRAM]

SRC and TGT are tokenised. Without them the text is random, with the sentence lengths and the word
frequencies of news, which are all that speed depends on. For that reason too, the reorderers that
are timed have trained for one step. eole is taken from the PATH, if it is there.
"""

import argparse
import itertools
import shutil
import string
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from training import compare, prepare, size_settings

from wordorder.components import REORDERERS
from wordorder.config.models import Architecture
from wordorder.config.types import structure
from wordorder.nn.batches import Training
from wordorder.nn.device import describe, own_device
from wordorder.nn.train.fitting import Fit
from wordorder.reorder.examples import write_reordering_examples
from wordorder.reorder.reorderer import load_reorderer
from wordorder.reorder.training import train_reorderer
from wordorder.util.files import read_lines, write_lines, write_tokens

BATCHES = {2048: "8", 25_000: "1.6"}
"""Tokens in a batch, and the multiple of eole's speed that is the target."""

Row = tuple[str, str, str]


def random_text(folder: Path, sentences: int) -> list[Path]:
    random = np.random.default_rng(1)
    letters = random.choice(list(string.ascii_lowercase), (sentences, 5))
    words, zipf = np.array(list(map("".join, letters))), 1 / np.arange(1, sentences + 1)
    lengths = random.gamma(4, 6, sentences).clip(3, 80).astype(int)
    texts = [folder / "source", folder / "target"]
    for text in texts:
        drawn = random.choice(words, lengths.sum(), p=zipf / zipf.sum())
        write_tokens(text, np.split(drawn, lengths.cumsum()[:-1]))
    return texts


def _ratios(speeds: dict[str, list[float]]) -> str:
    (ours,), names = speeds.pop("wordorder"), {"plain": "plain PyTorch", "eole": "eole"}
    others = (f"{ours / speed:.2f} times {names[name]}" for name, (speed,) in speeds.items())
    return ", ".join([f"{ours:,.0f} tokens/s", *others])


def reordering_seconds(
    name: str, settings: dict[str, Any], folder: Path, device: torch.device
) -> float:
    """Time the constrained search over the `sample`, from opening the model to the last line."""
    reorderer, data, subwords = REORDERERS.find(name), folder / "ordered", folder / "subwords"
    write_reordering_examples(
        folder / "few", folder / "orders", subwords, data, reorderer=reorderer, to_il=False
    )
    plan = structure(Training, settings | {"steps": 1, "seed": 1})
    job = Fit(data, data, plan, folder / name, folder / "checkpoints", capture=False)
    train_reorderer(reorderer, structure(Architecture, settings), subwords, job)
    start, lines = time.perf_counter(), read_lines(folder / "sample")
    load_reorderer(folder / name, device).reorder(lines, beam=settings["beam"], constrained=True)
    return time.perf_counter() - start


def rows(options: argparse.Namespace, texts: list[Path], folder: Path) -> Iterator[Row]:
    size, pairs, moves = size_settings(options.size), folder / "pairs", folder / "moves"
    models = size["models"]
    for part in pairs, moves:
        prepare(texts, size["text"]["merges"], part, part == moves)
    with own_device() as device:
        for batch, target in BATCHES.items():
            settings = models["translation"] | {"batch_size": batch}
            found = compare(texts, pairs, settings, device, steps=options.steps, eole=options.eole)
            what = f"`{options.size}`, batches of {batch:,} tokens"
            yield what, f"{target} times eole", _ratios(found)
        for encoder in "rnn", "san", "disan":
            found = compare(texts, moves, models["wrd"], device, steps=options.steps, wrd=encoder)
            yield f"WRD, `{encoder}`", "1.7 times plain PyTorch", _ratios(found)

    lines = list(itertools.islice(filter(None, read_lines(texts[0])), options.sentences))
    write_lines(pairs / "sample", lines)
    write_lines(pairs / "few", lines[:20])
    write_tokens(pairs / "orders", (map(str, range(len(line.split()))) for line in lines[:20]))
    for name in "transformer", "pointer":
        seconds = reordering_seconds(name, models[name], pairs, device)
        yield f"reordering {len(lines):,} sentences, `{name}`", "under 10 s", f"{seconds:.1f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", nargs="*", type=Path)
    parser.add_argument("--eole", metavar="PROGRAM", default=shutil.which("eole"))
    parser.add_argument("--size", default="base", help="any other also runs without a GPU")
    parser.add_argument("--steps", type=int, default=100, help="the second half is timed")
    parser.add_argument("--sentences", type=int, default=3000, help="to reorder")
    options = parser.parse_args()
    if len(options.texts) not in (0, 2):
        parser.error("give two texts, or none")
    with own_device() as device:
        if device.type != "cuda" and options.size == "base":
            raise SystemExit("There is no GPU here, and the size base needs one.")
        print(f"On {describe([device])}, with torch {torch.__version__}.")
    if not options.eole:
        print("eole is not on the PATH, so nothing is compared with it.")
    print("\n| what | target | measured |\n|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as name:
        texts = options.texts or random_text(Path(name), 20 * options.sentences)
        for row in rows(options, texts, Path(name)):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
