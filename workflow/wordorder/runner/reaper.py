"""A program that waits for its run to die, and then kills that run's jobs.

Its standard input is a pipe from the run, which the system closes however the run ends. A job, and
any process that it starts, is known by the run's token in its environment.
"""

import sys
from contextlib import suppress

import psutil

TOKEN = "WORDORDER_RUN"


def jobs_of(token: str) -> list[psutil.Process]:
    processes = psutil.process_iter(["environ"])
    return [each for each in processes if (each.info["environ"] or {}).get(TOKEN) == token]


if __name__ == "__main__":
    sys.stdin.read()
    while jobs := jobs_of(sys.argv[1]):
        for job in jobs:
            with suppress(psutil.NoSuchProcess):
                job.kill()
        psutil.wait_procs(jobs, timeout=1)
