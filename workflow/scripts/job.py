"""What every script shares: it calls library functions with its rule's files and settings.

A parameter gets the input, output or setting of its own name, as the type that it is annotated
with. `workers` is the job's threads, and `job` the `Job`. If a function takes one file where the
rule has a list of them, it is called for each position in those lists.
"""

import dataclasses
import gc
import inspect
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_origin

from wordorder.components import REORDERERS, Component, component_tracebacks, trusting
from wordorder.config.types import structure
from wordorder.util.files import remove_leftovers
from wordorder.util.gpus import requesting
from wordorder.util.job_log import logging_to
from wordorder.util.parallel import available_cores

Result = TypeVar("Result")

# Objects made by imports are never freed, and scanning them would slow every short job.
gc.disable()


class Job:
    def __init__(self, snakemake: Any) -> None:
        named = [*snakemake.input.items(), *snakemake.output.items()]
        self.files = {n: list(map(Path, [f] if isinstance(f, str) else f)) for n, f in named}
        self._settings = snakemake.params.get("settings", {})
        # These are not in `params`, since changing them should rerun nothing.
        self._context = {
            "job": self,
            "workers": snakemake.threads,
            "gpus": snakemake.resources.get("gpu"),
            "capture": bool(snakemake.resources.get("cuda_graphs")),
            "mirror": snakemake.config.get("mirror") or os.environ.get("WORDORDER_MIRROR"),
        }

    def call(self, function: Callable[..., Result], **given: object) -> Result:
        """Call a function or a dataclass, with these arguments and the rest from the rule."""
        lists = {}
        for name, parameter in inspect.signature(function).parameters.items():
            kind = parameter.annotation
            if name in given:
                continue
            if kind is Component:
                given[name] = REORDERERS.find(self._settings[name])
            elif name in self._settings:
                given[name] = structure(kind, self._settings[name])
            elif name in self.files:
                files = self.files[name]
                if get_origin(kind) is Mapping:  # The setting `sets` names each file.
                    given[name] = dict(zip(self._settings["sets"], files, strict=True))
                elif get_origin(kind) is not Sequence and files[1:]:
                    lists[name] = files
                else:
                    given[name] = files if get_origin(kind) is Sequence else next(iter(files), None)
            elif name in self._context:
                given[name] = self._context[name]
            elif isinstance(kind, type) and dataclasses.is_dataclass(kind):
                given[name] = self.call(kind)
        rows = zip(*lists.values(), strict=True) if lists else [()]
        return [function(**given, **dict(zip(lists, row, strict=True))) for row in rows][-1]


def run(*steps: Callable[..., object]) -> None:
    """Call functions as the rule's job, unless its script is merely being imported."""
    gc.freeze()
    gc.enable()
    script = sys._getframe(1).f_globals
    if script["__name__"] != "__main__":
        return
    snakemake = script["snakemake"]
    if "torch" in sys.modules:
        # Threads beyond the real cores only wait for each other.
        sys.modules["torch"].set_num_threads(min(snakemake.threads, available_cores()))
    gpus = requesting(snakemake.resources.get("gpu", 0), snakemake.resources.get("local_gpus", 0))
    trust = trusting(snakemake.config["components"])
    with logging_to(Path(snakemake.log[0]), snakemake.rule), component_tracebacks(), gpus, trust:
        for output in snakemake.output:
            remove_leftovers(output)
        for step in steps:
            Job(snakemake).call(step)
    gc.freeze()
