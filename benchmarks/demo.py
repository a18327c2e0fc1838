"""Time the demo from an empty folder and an empty Numba cache, and count the lines that it prints.

Usage: python benchmarks/demo.py [--against REVISION] [--cores N]

With --against, that commit's demo is timed too, with the same packages and cores.
"""

import argparse
import os
import resource
import site
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent


class Cost(NamedTuple):
    cpu_minutes: float
    minutes: float
    lines: int


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_demo(revision: str, cores: str) -> Cost:
    with tempfile.TemporaryDirectory() as checkout:
        subprocess.run(["git", "clone", "--quiet", ROOT, checkout], check=True)
        subprocess.run(["git", "checkout", "--quiet", revision], cwd=checkout, check=True)
        # -S leaves this checkout off the path, or an older revision would load its logger plugin.
        path = [str(Path(checkout, "workflow")), *site.getsitepackages()]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(path)}
        command = [sys.executable, "-S", "-m", "wordorder", "run", "--cores", cores]
        cpu, start = _cpu_seconds(), time.perf_counter()
        done = subprocess.run(
            command, cwd=checkout, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        if done.returncode:
            raise SystemExit(done.stdout.decode()[-3000:])
        minutes = (time.perf_counter() - start) / 60
        return Cost((_cpu_seconds() - cpu) / 60, minutes, done.stdout.count(b"\n"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--against", metavar="REVISION")
    parser.add_argument("--cores", default="all")
    options = parser.parse_args()
    print("revision\tCPU minutes\tminutes\tlines\tHEAD's share of its CPU time")
    ours = time_demo("HEAD", options.cores)
    costs = {"HEAD": ours}
    if options.against:
        costs[options.against] = time_demo(options.against, options.cores)
    for name, (cpu, minutes, lines) in costs.items():
        print(f"{name}\t{cpu:.1f}\t{minutes:.1f}\t{lines}\t{ours.cpu_minutes / cpu:.2f}")


if __name__ == "__main__":
    main()
