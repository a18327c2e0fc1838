"""The lock on a working folder, which tells a run that is alive from one that was killed."""

import fcntl
import os
from pathlib import Path


def hold_lock(folder: Path, mode: int) -> bool:
    """Try to lock a working folder until this process ends, however it ends."""
    (folder / ".snakemake").mkdir(parents=True, exist_ok=True)
    lock = os.open(folder / ".snakemake" / "wordorder.lock", os.O_RDWR | os.O_CREAT, 0o666)
    try:
        fcntl.flock(lock, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        return False
    return True


def announce() -> None:
    """Show `wordorder run` that a plain `snakemake` is at work here, so its lock is not stale."""
    hold_lock(Path(), fcntl.LOCK_SH)
