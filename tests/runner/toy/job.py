"""The toy workflow's training."""

import logging
import os
import signal
import sys
import time
from pathlib import Path

from wordorder.errors import UserError
from wordorder.util.job_log import logging_to

act, log, output = sys.argv[1:]
with logging_to(Path(log), "train"):
    logging.getLogger("wordorder.toy").warning("The text is short.")
    os.write(1, f"a library's chatter: {os.environ['GOMP_SPINCOUNT']} spins\n".encode())
    if act == "refuse":
        raise UserError("text, line 2: no tab. Add one.")
    if act == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    if act == "hang":
        Path("pid.part").write_text(str(os.getpid()))
        Path("pid.part").rename("pid")
        time.sleep(120)
    Path(output).touch()
