"""Time WRD's n-gram baseline on long sentences.

Usage: python benchmarks/ngram.py TEXT [--instances 10000] [--tokens 25]

TEXT is tokenised. The model learns from its even lines, and instances are cut from the odd ones.
"""

import argparse
import itertools
import random
import tempfile
import time
from pathlib import Path

from wordorder.probe import ngram
from wordorder.probe.moves import draw, movable
from wordorder.util.files import read_tokens, write_tokens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text")
    parser.add_argument("--instances", type=int, default=10_000)
    parser.add_argument("--tokens", type=int, default=25)
    options = parser.parse_args()
    lines, rng = list(read_tokens(options.text)), random.Random(1)
    long = (words[: options.tokens] for words in lines[1::2] if len(words) >= options.tokens)
    sentences = itertools.islice(itertools.cycle(filter(movable, long)), options.instances)
    with tempfile.TemporaryDirectory() as scratch:
        text, x, model = (Path(scratch, name) for name in ("text", "x", "model"))
        write_tokens(text, lines[::2])
        write_tokens(x, (draw(words, rng).tokens for words in sentences))
        start = time.process_time()
        ngram.estimate(text, None, model)
        print(f"estimate from {len(lines[::2]):,} lines\t{time.process_time() - start:.1f} CPU s")
        start = time.process_time()
        ngram.predict(model, {"test": x}, Path(scratch, "predictions"))
        print(f"detect {options.instances:,} moves\t{time.process_time() - start:.1f} CPU s")


if __name__ == "__main__":
    main()
