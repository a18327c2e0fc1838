"""What the process that jobs are forked from has loaded already. See `warm_start`."""

# ruff: noqa: E402, F401

import gc

# Imports make objects that last, and collecting among them would only slow every job.
gc.disable()

import langcodes.data_dicts
import numba
import sacrebleu
import snakemake.iocontainers

import wordorder.api.phrase_based
import wordorder.metrics.evaluation
import wordorder.probe.detection
import wordorder.probe.training
import wordorder.probe.translation
import wordorder.reorder.prediction
import wordorder.smt.tuning
import wordorder.util.job_log

# Numba loads most of itself only when it first compiles.
numba.njit(lambda: 0)()
gc.freeze()
gc.enable()
