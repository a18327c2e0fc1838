"""Time trained reorderers on tokenised text, from opening the model to the last line.

Usage: python benchmarks/reordering.py TEXT MODEL_DIR... [--sentences 3000]

TEXT is IL, such as a study's il/<corpus>/train.<lang>. A transformer is timed both constrained
and free.
"""

import argparse
import itertools
import time

from wordorder.nn.device import own_device
from wordorder.nn.folder import read_description
from wordorder.reorder.reorderer import load_reorderer
from wordorder.util.files import read_lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--sentences", type=int, default=3000)
    options = parser.parse_args()
    lines = list(itertools.islice(read_lines(options.text), options.sentences))
    words = sum(len(line.split()) for line in lines)
    print("reorderer\tconstrained\tsentences\tseconds\twords/s")
    with own_device() as device:
        for folder in options.models:
            kind = read_description(folder)["kind"]
            for constrained in [True, False] if kind == "transformer" else [True]:
                start = time.perf_counter()
                load_reorderer(folder, device).reorder(lines, constrained=constrained)
                seconds = time.perf_counter() - start
                print(f"{kind}\t{constrained}\t{len(lines)}\t{seconds:.1f}\t{words / seconds:.0f}")


if __name__ == "__main__":
    main()
