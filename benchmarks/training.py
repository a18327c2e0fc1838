"""Time training on real text, with its data loading, and count only real target tokens.

Usage: python benchmarks/training.py SRC TGT [--size base --batch 25000] [--eole PROGRAM]

SRC and TGT are tokenised, such as a study's corpus/<corpus>/train.*. On a GPU this compares the
captured step with the plain one. With --wrd ENCODER, SRC is probed instead of translated. With
--eole, that toolkit trains the same model on the same pieces, with the same cores or card.
"""

import argparse
import gc
import json
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch

from wordorder.config.load import SIZES
from wordorder.config.models import Architecture
from wordorder.config.sections import Language
from wordorder.config.types import structure
from wordorder.nn.batches import Training, batch_stream
from wordorder.nn.dataset import Examples
from wordorder.nn.device import own_device
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.train.trainer import make_updater
from wordorder.nn.train.updates import Updater
from wordorder.probe.detector import OwnReader, Probe
from wordorder.probe.examples import own_tokenizer, write_wrd_examples
from wordorder.probe.moves import sample
from wordorder.text.bpe import Bpe, learn_codes
from wordorder.text.subwords import FILE, Vocabulary, save_subwords
from wordorder.translation.examples import write_translation_examples
from wordorder.util.files import read_lines, read_tokens, write_lines, write_tokens


def prepare(texts: list[Path], merges: int, folder: Path, wrd: bool) -> None:
    """Write the subwords and the examples."""
    subwords, language = folder / "subwords", Language("none", False, code="en", repair=False)
    learn_codes(texts, merges, folder / "codes")
    write_lines(folder / "truecaser", [])
    save_subwords(subwords, language, folder / "truecaser", folder / "codes", texts)
    if wrd:
        x, y = folder / "x", folder / "y"
        sample(lambda: read_tokens(texts[0]), texts[0], x, y, count=None, max_tokens=80, seed=1)
        write_wrd_examples(x, y, own_tokenizer(subwords, "word"), folder / "examples")
    else:
        write_translation_examples(texts[0], texts[1], [subwords] * 2, folder / "examples")


def our_speed(updater: Updater, counted: str, steps: int) -> float:
    """Time the second half of the steps; the first warms up, compiles and captures."""
    plan = updater.plan
    batches = batch_stream(updater.sizes, plan.batch_size, plan.batch_unit, plan.seed)
    for _ in range(2):
        start, tokens = time.perf_counter(), 0
        for step, batch in zip(range(1, steps // 2 + 1), batches, strict=False):
            updater.update(step, [batch])
            tokens += int(updater.examples.lengths[counted][batch].sum())
        updater.loss.item()  # waits for a GPU
    return tokens / (time.perf_counter() - start)


def prepare_eole(texts: dict[str, Path], folder: Path) -> None:
    """Write each text in our pieces, under its name, and our vocabulary."""
    for name, text in texts.items():
        write_tokens(folder / name, map(Bpe.load(folder / "codes").encode, read_tokens(text)))
    entries = read_lines(folder / "subwords" / FILE)
    write_lines(folder / "vocabulary", (line.replace(" ", "\t") for line in entries))


def run_eole(program: str, action: str, config: dict[str, Any], folder: Path) -> str:
    write_lines(folder / "eole.yaml", [json.dumps(config)])
    command = [*shlex.split(program), action, "-config", "eole.yaml"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if run.returncode:
        raise SystemExit(f"{program} failed:\n{run.stderr[-3000:]}")
    return run.stderr


def eole_config(settings: dict[str, Any], steps: int) -> dict[str, Any]:
    shape, gpu = structure(Architecture, settings), torch.cuda.is_available()
    return {
        "data": {"corpus": {"path_src": "src", "path_tgt": "tgt"}},
        "src_vocab": "vocabulary",
        "src_vocab_size": 100_000,
        "share_vocab": True,
        "report_every": max(1, steps // 10),
        "seed": 1,
        "model": {
            "architecture": "transformer",
            "layers": shape.layers,
            "hidden_size": shape.width,
            "heads": shape.heads,
            "transformer_ff": shape.feed_forward,
            "share_embeddings": True,
            "share_decoder_embeddings": True,
            "embeddings": {"word_vec_size": shape.width},
        },
        "training": {
            "train_steps": steps,
            "save_checkpoint_steps": 0,
            "batch_type": "tokens",
            "batch_size": settings["batch_size"],
            "normalization": "tokens",
            "bucket_size": 32768,
            "num_workers": 2 if gpu else 0,
            "optim": "adam",
            "learning_rate": 0.001,
            "max_grad_norm": settings.get("clip", 0),
            "dropout": [shape.dropout],
            "attention_dropout": [shape.attention_dropout],
            "label_smoothing": shape.label_smoothing,
            "self_attn_backend": "pytorch",
            "compute_dtype": "bf16" if gpu else "fp32",
            "gpu_ranks": [0] if gpu else [],
        },
    }


def eole_speed(
    program: str, texts: list[Path], settings: dict[str, Any], folder: Path, steps: int
) -> float:
    prepare_eole(dict(zip(["src", "tgt"], texts, strict=True)), folder)
    log = run_eole(program, "train", eole_config(settings, steps), folder)
    return statistics.harmonic_mean(map(int, re.findall(r"/ *(\d+) tok/s", log)[5:]))


def size_settings(name: str) -> dict[str, Any]:
    return SIZES[name]


def compare(
    texts: list[Path],
    folder: Path,
    settings: dict[str, Any],
    device: torch.device,
    *,
    steps: int,
    rounds: int = 1,
    wrd: str | None = None,
    eole: str | None = None,
) -> dict[str, list[float]]:
    """Return each trainer's tokens a second in each round, on what `prepare` put in `folder`."""
    settings = settings | {"accumulate": 1, "seed": 1, "encoder": wrd or "san"}
    shape, plan = structure(Architecture, settings), structure(Training, settings)
    vocabulary = len(Vocabulary.load(folder / "subwords"))
    examples, speeds = Examples(folder / "examples"), defaultdict(list)
    for _ in range(rounds):
        for path in ["wordorder", "plain"] if device.type == "cuda" else ["wordorder"]:
            model = (
                Probe(OwnReader(shape, vocabulary), False, shape.dropout)
                if wrd
                else Seq2Seq(shape, [vocabulary])
            )
            updater = make_updater(model.to(device), examples, plan, capture=path != "plain")
            speeds[path].append(our_speed(updater, "source" if wrd else "target", steps))
            del model, updater
            gc.collect()
            torch.cuda.empty_cache()
        if eole and not wrd:
            speeds["eole"].append(eole_speed(eole, texts, settings, folder, steps))
    return speeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", nargs=2, type=Path)
    parser.add_argument("--size", default="small")
    parser.add_argument("--batch", type=int, help="default: the size's")
    parser.add_argument("--steps", type=int, default=100, help="on a GPU, take 2000 or more")
    parser.add_argument("--rounds", type=int, default=3, help="the trainers take turns")
    parser.add_argument("--wrd", metavar="ENCODER")
    parser.add_argument("--eole", metavar="PROGRAM")
    options = parser.parse_args()
    size = size_settings(options.size)
    settings = size["models"]["wrd" if options.wrd else "translation"]
    settings["batch_size"] = options.batch or settings["batch_size"]
    chosen = {name: getattr(options, name) for name in ("steps", "rounds", "wrd", "eole")}
    with tempfile.TemporaryDirectory() as folder, own_device() as device:
        prepare(options.texts, size["text"]["merges"], Path(folder), bool(options.wrd))
        speeds = compare(options.texts, Path(folder), settings, device, **chosen)
    print("trainer\tmedian tokens/s\tleast\tmost\tratio")
    for trainer, found in speeds.items():
        median = statistics.median(found)
        ratio = statistics.median(speeds["wordorder"]) / median
        print(f"{trainer}\t{median:.0f}\t{min(found):.0f}\t{max(found):.0f}\t{ratio:.2f}")


if __name__ == "__main__":
    main()
