"""Where the workflow's own files are."""

from wordorder.util.code_hash import LIBRARY

ROOT = LIBRARY / "_workflow" if (LIBRARY / "_workflow").is_dir() else LIBRARY.parent.parent
"""The Snakefile's folder: inside an installed package, or else above it in a checkout."""


def env(name: str) -> str:
    return str(ROOT / "envs" / f"{name}.yaml")
