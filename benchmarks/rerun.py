"""Time a run that finds nothing to do.

Usage, in the folder of a finished study: python benchmarks/rerun.py [ARGUMENTS OF `wordorder run`]
"""

import subprocess
import sys
import time

if __name__ == "__main__":
    command = [sys.executable, "-m", "wordorder", "run", *sys.argv[1:]]
    for number in range(1, 4):
        start = time.perf_counter()
        output = subprocess.check_output(command, text=True)
        if not output.startswith("Nothing to be done"):
            raise SystemExit("The study was not finished. It is now, so run this again.")
        print(f"Run {number}: {time.perf_counter() - start:.1f} s")
