"""Kill a short run at random moments, and check that it ends with an undisturbed run's scores.

Usage: make test-kills [ARGS="--kills 10 --seed 1"]
"""

import argparse
import random
import subprocess
import tempfile
import time
from pathlib import Path

from runs import TINY, changed, kill, run, scores, start, write_config

CONFIG = changed(
    TINY,
    smt={"systems": ["preorder+monotone"]},
    probing={"conditions": ["wrd"]},
    reordering={"systems": ["pointer"]},
    models={
        name: TINY["models"][name] | {"steps": 300, "dropout": 0.1} for name in ("pointer", "wrd")
    },
)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        calm, stormy, began = Path(first), Path(second), time.monotonic()
        run(calm, CONFIG)
        # Each try gets a random share of the time, so that the kills spread over the whole run.
        share = (time.monotonic() - began) / arguments.kills
        write_config(stormy, CONFIG)
        for number in range(1, arguments.kills + 1):
            process, delay = (
                start(stormy, "run", "--configfile", "study.yaml"),
                rng.uniform(0.2, 1.6),
            )
            try:
                output = process.communicate(timeout=delay * share)[0]
            except subprocess.TimeoutExpired:
                kill(process)
                done = len(list(stormy.glob("results/*/benchmarks/**/*.tsv")))
                print(
                    f"Kill {number} after {delay * share:.1f} s, with {done} jobs done.", flush=True
                )
            else:
                raise SystemExit(f"The run ended before kill {number}:\n{output[-3000:]}")
        run(stormy, CONFIG)
        if scores(stormy, "tiny") != scores(calm, "tiny"):
            raise SystemExit("The scores differ from the undisturbed run's.")
        print(f"All {len(scores(calm, 'tiny'))} scores equal the undisturbed run's.")


if __name__ == "__main__":
    main()
