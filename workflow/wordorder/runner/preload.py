"""What the process that jobs are forked from has loaded already. See `patches.warm_starts`."""

# ruff: noqa: E402, F401

import gc

# Objects made by imports are never freed, and scanning them would only slow every job.
gc.disable()

import numba
import sacremoses
import snakemake.iocontainers

import wordorder.analysis.output
import wordorder.metrics.evaluation
import wordorder.probe.detection
import wordorder.probe.training
import wordorder.reorder.prediction
import wordorder.translation.neural
import wordorder.translation.phrase.engine
import wordorder.translation.phrase.tuning
import wordorder.util.job_log

# Numba loads most of itself only when it first compiles.
numba.njit(lambda: 0)()
gc.freeze()
gc.enable()
