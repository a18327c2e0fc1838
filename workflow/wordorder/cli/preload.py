"""What the process that jobs are forked from has loaded already. See `warm_start`."""

import gc
import importlib

_PACKAGES = ["snakemake.iocontainers", "langcodes.data_dicts", "sacrebleu"]
_LIBRARY = [
    "api.phrase_based",
    "corpus.split",
    "metrics.evaluation",
    "probe.detection",
    "probe.training",
    "probe.translation",
    "reorder.prediction",
    "smt.tuning",
    "util.job_log",
]

gc.disable()
for name in [*_PACKAGES, *(f"wordorder.{module}" for module in _LIBRARY)]:
    importlib.import_module(name)
# Numba loads most of itself only when it first compiles.
importlib.import_module("numba").njit(lambda: 0)()
gc.freeze()
gc.enable()
