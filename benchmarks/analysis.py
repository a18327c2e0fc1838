"""Time `wordorder analyse` beside other ways to link the same pairs.

Usage: python benchmarks/analysis.py SRC TRANSLATION... REFERENCE --languages A B [--lines N]
           [--released FOLDER] [--awesome PROGRAM] [--tenth] [--output DIR]

FOLDER is a checkout of 701e7eb, whose `align` gets the pairs tokenised. So does awesome-align.
With --tenth, `analyse` also gets a tenth of the lines. Every program has one core.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from wordorder.config.sections import Alignment
from wordorder.sources.archives import read_text
from wordorder.text.standalone import tokenize
from wordorder.util.files import write_lines

WORDORDER = [sys.executable, "-m", "wordorder"]


def measure(name: str, command: list[str], folder: str, **environment: str) -> None:
    """Print a command's CPU seconds, seconds and peak memory."""
    start, settings = time.perf_counter(), os.environ | environment | {"OMP_NUM_THREADS": "1"}
    process = subprocess.Popen(command, cwd=folder, env=settings, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{name} failed.")
    seconds = usage.ru_utime + usage.ru_stime, time.perf_counter() - start
    print(name, *map(round, seconds), round(usage.ru_maxrss / 1000), sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", nargs="+")
    parser.add_argument("--languages", nargs=2, required=True)
    parser.add_argument("--lines", type=int, help="take so many, from all over the files")
    parser.add_argument("--released", type=Path)
    parser.add_argument("--awesome")
    parser.add_argument("--tenth", action="store_true")
    parser.add_argument("--output", type=Path, help="a new folder for the analysis")
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
    texts = [list(read_text(path)) for path in options.texts]
    texts = [lines[:: len(lines) // (options.lines or len(lines))] for lines in texts]
    names = [Path(path).name.partition(".")[0] for path in options.texts]
    analyse = [*WORDORDER, "analyse", *names[:-1], "--reference", names[-1]]
    analyse += ["--languages", *options.languages, "--output"]
    print("program\tCPU seconds\tseconds\tpeak MB")
    with tempfile.TemporaryDirectory() as folder:
        for step in [10, 1] if options.tenth else [1]:
            for name, lines in zip(names, texts, strict=True):
                write_lines(Path(folder, name), lines[::step])
            output = options.output.resolve() if options.output and step == 1 else f"out{step}"
            measure(f"analyse, {len(texts[0][::step]):,} lines", [*analyse, str(output)], folder)
        sources = tokenize(texts[0], options.languages[0]) * len(texts[1:])
        targets = [line for each in texts[1:] for line in tokenize(each, options.languages[1])]
        write_lines(Path(folder, "sources"), sources)
        write_lines(Path(folder, "targets"), targets)
        write_lines(Path(folder, "pairs"), map(" ||| ".join, zip(sources, targets, strict=True)))
        if options.released:
            command = [*WORDORDER, "align", "sources", "targets", "--model", "pretrained"]
            library = str(options.released.resolve() / "workflow")
            measure("701e7eb's align", command, folder, PYTHONPATH=library)
        if options.awesome:
            files = ["--data_file", "pairs", "--output_file", "links", "--num_workers", "0"]
            model = os.environ.get("AWESOME_MODEL", Alignment.checkpoint.partition("/")[2])
            command = [*shlex.split(options.awesome), "--model_name_or_path", model, *files]
            measure("awesome-align", command, folder)


if __name__ == "__main__":
    main()
