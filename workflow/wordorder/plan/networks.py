"""The networks that a study trains, and the resources that jobs request."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from wordorder.components import ENCODERS, Component
from wordorder.config import training_key
from wordorder.config.migration import old_codes
from wordorder.config.models import Architecture, Decoding, ModelSettings, Optimisation
from wordorder.config.sections import Study
from wordorder.config.types import Config, plain, structure
from wordorder.errors import UserError
from wordorder.nn.folder import FORMAT, PROFILE, RAW_TEXT, Card, read_description
from wordorder.paths import Paths, Wildcards
from wordorder.util.code_hash import hash_files

_TOKENS_PER_SENTENCE = 25
_CHECKPOINT_WEIGHTS = 10e6
"""Probing a frozen checkpoint like BERT takes about as long as training so many weights."""
LONG = 1
"""A priority. Trainings start first, so that no core is left with one of them at the end."""
MIN_GPU_WORK = 1e11
"""Less `work` than this takes one core under a minute, and is not worth a GPU."""

Request = dict[str, Any]


@dataclass(frozen=True)
class Network:
    folder: str
    profile: str
    label: dict[str, Any]
    title: str
    model: ModelSettings
    config: Architecture | None
    """None for a Hugging Face checkpoint."""
    card: Card
    reorderer: Component | None = None
    facts: dict[str, str] = field(default_factory=dict)
    pipeline: str | None = None
    """For a checkpoint's detector, which has no text pipeline of its own."""
    preorderer: str | None = None

    def __post_init__(self) -> None:
        if self.config:  # Its key has the value of each option that its own components declare.
            declared = {key for each in self.components for key in each.options}
            given = {key: value for key, value in self.config.options.items() if key in declared}
            config = replace(self.config, options=given).with_options(*self.components)
            object.__setattr__(self, "config", config)

    @property
    def trained(self) -> str:
        return Paths.trained(self.folder)

    @property
    def parts(self) -> dict[str, str]:
        """What its model folder holds, under the names that they have there."""
        parts = {".": self.trained, PROFILE: self.profile, RAW_TEXT: self.pipeline}
        return {n: path for n, path in (parts | {"preorderer": self.preorderer}).items() if path}

    @property
    def checkpoints(self) -> Path:
        return Path(self.folder).parent / "checkpoints" / Path(self.folder).name

    @property
    def training(self) -> Config:
        return asdict(structure(Optimisation, self.model)) | {"seed": self.label["seed"]}

    @property
    def components(self) -> list[Component]:
        encoder = ENCODERS.find(self.config.encoder) if self.config else None
        return [component for component in (self.reorderer, encoder) if component]

    @property
    def work(self) -> float:
        """Parameters times training tokens, to which a training's time is proportional."""
        model = self.model
        batch = model.batch_size * (_TOKENS_PER_SENTENCE if model.batch_unit == "sentences" else 1)
        weights = model.layers * (4 * model.width**2 + 2 * model.width * model.feed_forward)
        tokens = model.steps * model.accumulate * batch
        return tokens * (weights if self.config else _CHECKPOINT_WEIGHTS)

    def settings(self, **more: object) -> Config:
        return plain(
            config=self.config,
            plan=self.training,
            checkpoints=str(self.checkpoints),
            reorderer=self.reorderer and self.reorderer.reference,
            **more,
        )

    def code(self) -> Config:
        """Identify a training's code by its declared versions, instead of hashing the source.

        `copied` reruns the job to store a user's edited component, even if nothing is retrained.
        """
        copied = hash_files(file for each in self.components for file in each.users_files)
        return plain(**training_key.training_code(self.components), copied=copied, format=FORMAT)

    def folder_settings(self) -> Config:
        card = replace(self.card, decoding=structure(Decoding, self.model))
        return plain(description=asdict(card) | self.facts, contents=self.parts)

    def changes(self) -> list[str] | None:
        """List the changes that will retrain this network, or None if it was never trained.

        Whether its data differs is not known until the jobs before it have run.
        """
        for folder in self.trained, self.folder:
            with suppress(UserError):
                changes = list(self._changes(read_description(folder)))
                kept = any(self.checkpoints.glob("*/checkpoint.pt"))
                return changes or ([] if kept else ["its checkpoint was deleted"])
        return None

    def _changes(self, before: training_key.Description) -> Iterator[str]:
        old = training_key.UNKEYED | before.get("architecture", {}) | before["training"]
        config = training_key.describe_config(self.config) if self.config else {}
        for key, value in (config | self.training).items():
            if old.get(key) != value:
                yield f"{key}: {old.get(key)} → {value}"
        current = training_key.training_code(self.components)
        codes = [current, *old_codes(self.components, Path(self.folder))]
        for part, value in before.get("code", {"revision": 1}).items():
            if all(code.get(part, value) != value for code in codes):
                yield f"the {'shared training code' if part == 'revision' else part} has changed"


def _megabytes(paths: Iterable[str]) -> float:
    """Add up files and folders, as far as they exist yet."""
    files = (file for path in map(Path, {*paths}) for file in [path, *path.rglob("*")])
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


class Needs:
    """Gives a rule's `resources`: `gpu` is asked of a cluster, and `local_gpus` of this machine."""

    def __init__(self, study: Study, networks: Iterable[Network]) -> None:
        assert study.resources
        self._alignment, self.limits = study.alignment, study.resources
        has_encoder = any(aligner.pretrained for aligner in study.aligners)
        self._worth_a_gpu = has_encoder or any(each.work > MIN_GPU_WORK for each in networks)

    def __call__(
        self,
        mb: float = 1000,
        mb_per_mb: float = 0,
        minutes: float = 15,
        minutes_per_mb: float = 0.02,
        gpus: int | None = None,
    ) -> Request:
        """Declare memory and time as a base and a part for each MB of input. Retries get more.

        Only a job that runs a network gives `gpus`, even if that is 0.
        """

        def memory(wildcards: Wildcards, input: Iterable[str], attempt: int) -> int:
            return round((mb + mb_per_mb * _megabytes(input)) * min(1 + (attempt - 1) / 2, 2))

        def runtime(wildcards: Wildcards, input: Iterable[str], attempt: int) -> int:
            estimate = minutes + minutes_per_mb * _megabytes(input)
            return min(round(estimate * attempt), self.limits.max_minutes)

        # Without `tasks_per_gpu`, Slurm's executor would start the script once for each GPU.
        request = {"mem_mb": memory, "runtime": runtime, "gpu": gpus or 0, "tasks_per_gpu": 0}
        request["local_gpus"] = gpus or int(gpus == 0 and self._worth_a_gpu)
        # Slurm's --gpus counts over all nodes, and a training's processes must share one.
        return request | ({"nodes": 1} if gpus else {})

    def training(self, network: Callable[[Wildcards], Network]) -> Request:
        limits, gpus = self.limits, self.limits.gpus
        return self(limits.model_mb * max(1, gpus), 2, limits.training_minutes, 0, gpus) | {
            "cuda_graphs": int(limits.cuda_graphs),
            "local_gpus": lambda wildcards: gpus or int(network(wildcards).work > MIN_GPU_WORK),
        }

    def decoding(self) -> Request:
        return self(self.limits.model_mb, 3, 30, 0.5, min(1, self.limits.gpus))

    def aligning(self, sharded: bool) -> Request:
        """The rates are those of docs/alignment.md. A statistical aligner may have to run twice."""
        settings, gpus = self._alignment, min(1, self.limits.gpus)
        if not settings.pretrained:
            return self(mb_per_mb=20, minutes_per_mb=0.2 if settings.model == "fast_align" else 0.6)
        minutes_per_mb = (0.5 if gpus else 10) / (settings.shards if sharded else 1)
        return self(4000, 0, 30, minutes_per_mb, gpus)
