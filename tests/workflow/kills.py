"""Kill a short run again and again, and check that it ends with an undisturbed run's scores.

Usage: make test-kills [ARGS="--kills 10 --seed 1"]
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

from runs import TINY, changed, kill, run, scores, start, wait_for, write_config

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


def kill_after(folder, jobs, seconds):
    process = start(folder, "run", "--configfile", "study.yaml")
    wait_for(process, lambda: done(folder) >= jobs)
    time.sleep(seconds)
    assert process.poll() is None, f"The run ended before its kill:\n{process.communicate()[0]}"
    kill(process)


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
            kill_after(stormy, jobs * number // (arguments.kills + 1), rng.uniform(0, 1))
            print(f"Kill {number}, with {done(stormy)} of {jobs} jobs done.", flush=True)
        run(stormy, CONFIG)
        if scores(stormy, "tiny") != scores(calm, "tiny"):
            raise SystemExit("The scores differ from the undisturbed run's.")
        print(f"All {len(scores(calm, 'tiny'))} scores equal the undisturbed run's.")


if __name__ == "__main__":
    main()
