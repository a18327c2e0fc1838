"""Kill a short run again and again, and check that it ends with an undisturbed run's scores.

Usage: make test-kills [ARGS="--kills 10 --seed 1"]
"""

import argparse
import random
import subprocess
import tempfile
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


def done(folder):
    return len(list(folder.glob("results/*/benchmarks/**/*.tsv")))


def runs_on(process, seconds):
    try:
        process.communicate(timeout=seconds)
    except subprocess.TimeoutExpired:
        return True
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        calm, stormy = Path(first), Path(second)
        run(calm, CONFIG)
        jobs = done(calm)
        write_config(stormy, CONFIG)
        for number in range(1, arguments.kills + 1):
            # By jobs and not by the clock, or starting again would use up each try's time.
            goal = jobs * number // (arguments.kills + 1)
            process = start(stormy, "run", "--configfile", "study.yaml")
            while runs_on(process, 0.05) and done(stormy) < goal:
                pass
            if not runs_on(process, rng.uniform(0, 1)):
                output = process.communicate()[0]
                raise SystemExit(f"The run ended before kill {number}:\n{output[-3000:]}")
            kill(process)
            print(f"Kill {number}, with {done(stormy)} of {jobs} jobs done.", flush=True)
        run(stormy, CONFIG)
        if scores(stormy, "tiny") != scores(calm, "tiny"):
            raise SystemExit("The scores differ from the undisturbed run's.")
        print(f"All {len(scores(calm, 'tiny'))} scores equal the undisturbed run's.")


if __name__ == "__main__":
    main()
