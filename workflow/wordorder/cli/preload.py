"""What the process that jobs are forked from has loaded already. See `warm_start`."""

import gc
import importlib

gc.disable()
for name in ("torch", "sacrebleu", "snakemake.iocontainers", "wordorder.config.sections"):
    importlib.import_module(name)
# Numba loads most of itself only when it first compiles.
importlib.import_module("numba").njit(lambda: 0)()
gc.freeze()
gc.enable()
