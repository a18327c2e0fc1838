"""Score and time a reorderer's search alone, with its n-gram model, and with a checkpoint.

Usage: python benchmarks/language_models.py FOLDER INPUT REFERENCE [--lm CHECKPOINT] [--lines N]

FOLDER is that of a system such as pointer+lm, and the texts are tokenised. All runs on one core.
"""

import argparse
import itertools
import time

import torch

from wordorder.api.loading import open_orderer
from wordorder.metrics.scoring import score
from wordorder.util.files import read_lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder")
    parser.add_argument("texts", nargs=2)
    parser.add_argument("--lm", metavar="CHECKPOINT")
    parser.add_argument("--lines", type=int)
    options = parser.parse_args()
    lines, wanted = (list(itertools.islice(read_lines(t), options.lines)) for t in options.texts)
    searches = {"none": (None, 0.0), "the folder's": (None, None)}
    print("language model\tBLEU\tRIBES\tCPU seconds a sentence")
    for name, (lm, weight) in (searches | {options.lm: (options.lm, None)}).items():
        if name:
            model = open_orderer(options.folder, lm, weight, "en", "cpu")
            torch.set_num_threads(1)
            model.reorder(lines[:1])  # Numba compiles.
            start = time.process_time()
            outputs = model.reorder(lines)
            seconds, scores = (time.process_time() - start) / len(lines), score(outputs, wanted)
            print(f"{name}\t{scores['bleu']:.1f}\t{scores['ribes']:.3f}\t{seconds:.4f}")


if __name__ == "__main__":
    main()
