"""What a job asks of a cluster. None of it is a setting, so changing it reruns nothing."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from wordorder.config.sections import Study
from wordorder.plan.networks import Network
from wordorder.plan.paths import Wildcards

LONG = 1
"""A priority. Trainings start first, so that no core is left with one of them at the end."""
BRIEF = 1e11
"""Of `Network.work`. One core does so much in about a minute, and it is not worth a GPU."""

Asked = dict[str, Any]


def _megabytes(paths: Iterable[str]) -> float:
    """Add up files and folders, as far as they exist yet."""
    files = (file for path in map(Path, {*paths}) for file in [path, *path.rglob("*")])
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


class Needs:
    """Gives a rule's `resources`: `gpu` is asked of a cluster, and `local_gpus` of this machine."""

    def __init__(self, study: Study, networks: Iterable[Network]) -> None:
        assert study.resources
        self._alignment, self.limits = study.alignment, study.resources
        self._worth_a_gpu = any(a.pretrained for a in study.aligners) or any(
            n.work > BRIEF for n in networks
        )

    def __call__(
        self,
        mb: float = 1000,
        mb_per_mb: float = 0,
        minutes: float = 15,
        minutes_per_mb: float = 0.02,
        gpus: int | None = None,
    ) -> Asked:
        """Declare memory and time as a base and a part for each MB of input. Retries get more.

        Only a job that runs a network gives `gpus`, even if that is 0.
        """

        def memory(wildcards: Wildcards, input: Iterable[str], attempt: int) -> int:
            return round((mb + mb_per_mb * _megabytes(input)) * min(1 + (attempt - 1) / 2, 2))

        def runtime(wildcards: Wildcards, input: Iterable[str], attempt: int) -> int:
            estimate = minutes + minutes_per_mb * _megabytes(input)
            return min(round(estimate * attempt), self.limits.max_minutes)

        # Without `tasks_per_gpu`, Slurm's executor would start the script once for each GPU.
        asked: Asked = {"mem_mb": memory, "runtime": runtime, "gpu": gpus or 0, "tasks_per_gpu": 0}
        asked["local_gpus"] = gpus or int(gpus == 0 and self._worth_a_gpu)
        # Slurm's --gpus counts over all nodes, and a training's processes must share one.
        return asked | ({"nodes": 1} if gpus else {})

    def training(self, network: Callable[[Wildcards], Network]) -> Asked:
        limits, gpus = self.limits, self.limits.gpus
        return self(limits.model_mb * max(1, gpus), 2, limits.training_minutes, 0, gpus) | {
            "cuda_graphs": int(limits.cuda_graphs),
            "local_gpus": lambda wildcards: gpus or int(network(wildcards).work > BRIEF),
        }

    def decoding(self) -> Asked:
        return self(self.limits.model_mb, 3, 30, 0.5, min(1, self.limits.gpus))

    def aligning(self, sharded: bool) -> Asked:
        """The rates are those of docs/alignment.md. A statistical aligner may have to run twice."""
        settings, gpus = self._alignment, min(1, self.limits.gpus)
        if not settings.pretrained:
            return self(mb_per_mb=20, minutes_per_mb=0.2 if settings.model == "fast_align" else 0.6)
        minutes_per_mb = (0.5 if gpus else 10) / (settings.shards if sharded else 1)
        return self(4000, 0, 30, minutes_per_mb, gpus)
