"""Time `wordorder translate` on new sentences, from Python's start to the last line.

Usage: python benchmarks/translating.py TEXT MODEL_DIR... [--sentences 100]

TEXT is raw. Memory is the peak of the largest process, with the pages of the tables that it read.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time

from wordorder.sources.archives import read_text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--sentences", type=int, default=100)
    options = parser.parse_args()
    lines = list(itertools.islice(read_text(options.text), options.sentences))
    print("model\tsentences\tseconds\tCPU seconds\tMB")
    with tempfile.TemporaryFile("w+", encoding="utf-8") as text:
        print(*lines, sep="\n", file=text, flush=True)
        for folder in options.models:
            text.seek(0)
            command, start = (
                [sys.executable, "-m", "wordorder", "translate", folder],
                time.monotonic(),
            )
            process = subprocess.Popen(command, stdin=text, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.monotonic() - start
            if status:
                raise SystemExit(f"{folder} failed.")
            times = (f"{value:.1f}" for value in (seconds, usage.ru_utime + usage.ru_stime))
            print(folder, len(lines), *times, usage.ru_maxrss // 1000, sep="\t")


if __name__ == "__main__":
    main()
