"""Counts, times and paths, as the terminal words them."""

from collections.abc import Sequence
from pathlib import Path


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def some(items: Sequence[str], most: int) -> str:
    rest = f"; and {len(items) - most} more" if len(items) > most else ""
    return "; ".join(items[:most]) + rest


def clock(seconds: float) -> str:
    minutes, seconds = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def roughly(seconds: float) -> str:
    """Word a guess, with no more digits than it deserves."""
    if seconds < 50:
        return "under a minute"
    for unit, size in ("day", 86400), ("hour", 3600), ("minute", 60):
        if seconds >= 1.5 * size:
            number = round(seconds / size)
            return f"about {count(number if number < 15 else 5 * round(number / 5), unit)}"
    return "about a minute"


def near(path: Path, here: Path | None) -> str:
    """Give a path from the folder in which the user stands, if it lies below that."""
    return str(path.relative_to(here) if here and path.is_relative_to(here) else path)
