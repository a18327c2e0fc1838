"""Time `wordorder align` beside awesome-align, each on one core.

Usage: python benchmarks/linking.py SRC TGT --languages A B [--pairs 2000]
           [--precisions int8 fp32] [--awesome 'PROGRAM --model_name_or_path MBERT']

Every program gets the same tokenised pairs, and its time includes its start. The last row is the
time that a loaded aligner takes for one pair, as in a notebook.
"""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from wordorder.api.aligning import load_aligner
from wordorder.sources.archives import read_text
from wordorder.text.pipeline import tokenize
from wordorder.util.files import write_lines


def measure(name: str, command: list[str], folder: str) -> None:
    """Print a command's CPU seconds, seconds and peak memory."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{name} failed.")
    seconds = usage.ru_utime + usage.ru_stime, time.perf_counter() - start
    print(name, *map(round, seconds), round(usage.ru_maxrss / 1000), sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", nargs=2)
    parser.add_argument("--languages", nargs=2, required=True)
    parser.add_argument("--pairs", type=int, default=2000)
    parser.add_argument("--precisions", nargs="+", default=[None])
    parser.add_argument("--awesome")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    raw = [list(read_text(path))[: options.pairs] for path in options.texts]
    sources, targets = map(tokenize, raw, options.languages)
    print("program\tCPU seconds\tseconds\tpeak MB")
    with tempfile.TemporaryDirectory() as folder:
        write_lines(Path(folder, "sources"), sources)
        write_lines(Path(folder, "targets"), targets)
        write_lines(Path(folder, "pairs"), map(" ||| ".join, zip(sources, targets, strict=True)))
        for precision in options.precisions:
            command = [sys.executable, "-m", "wordorder", "align", "sources", "targets"]
            command += ["--precision", precision] if precision else []
            measure(f"wordorder {precision or ''}", command, folder)
        if options.awesome:
            files = ["--data_file", "pairs", "--output_file", "links", "--num_workers", "0"]
            measure("awesome-align", [*shlex.split(options.awesome), *files], folder)

    aligner, seconds = load_aligner(), []
    for pair in list(zip(*raw, strict=True))[:: 1 + options.pairs // 50]:
        start = time.process_time()
        aligner.align(pair[0], pair[1], languages=options.languages)
        seconds.append(time.process_time() - start)
    print(f"one pair, loaded\tmedian {statistics.median(seconds):.3f}\tmost {max(seconds[1:]):.3f}")


if __name__ == "__main__":
    main()
