"""What a job asks of a cluster. None of it is a setting, so changing it reruns nothing."""

from collections.abc import Callable, Collection, Iterable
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
    files = (file for path in map(Path, paths) for file in [path, *path.rglob("*")])
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


class Needs:
    """Gives a rule's `resources`: `gpu` is asked of a cluster, and `local_gpus` of this machine."""

    def __init__(self, study: Study, networks: Iterable[Network]) -> None:
        assert study.resources
        self._alignment, self.limits = study.alignment, study.resources
        aligners = [study.alignment, *([study.analysis.alignment] if study.analysis else [])]
        self._worth_a_gpu = any(a.pretrained for a in aligners) or any(
            n.work > BRIEF for n in networks
        )

    def __call__(
        self,
        mb: float = 1000,
        mb_per_mb: float = 0,
        minutes: float = 15,
        minutes_per_mb: float = 0.02,
        gpus: int | None = None,
        unweighed: Collection[str] = (),
    ) -> Asked:
        """Declare memory and time as a base and a part for each MB of input. Retries get more.

        Only a job that runs a network gives `gpus`, even if that is 0.
        """

        def size(inputs: Iterable[str]) -> float:
            return _megabytes({*inputs} - {*unweighed})

        def memory(wildcards: Wildcards, input: Iterable[str], attempt: int) -> int:
            return round((mb + mb_per_mb * size(input)) * min(1 + (attempt - 1) / 2, 2))

        def runtime(wildcards: Wildcards, input: Iterable[str], attempt: int) -> int:
            estimate = minutes + minutes_per_mb * size(input)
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

    def aligning(self, checkpoint: Collection[str]) -> Asked:
        """Allow for two alignments, each both ways at once, at the rates in docs/alignment.md."""
        agreed, gpus = self._alignment.add_agreed, min(1, self.limits.gpus)
        minutes_per_mb = 0.2 if self._alignment.model == "fast_align" and not agreed else 0.6
        if not checkpoint:
            return self(mb_per_mb=20, minutes_per_mb=minutes_per_mb)
        minutes_per_mb = (0.2 if gpus else 15) + agreed * minutes_per_mb
        return self(7000, 1 + agreed * 20, 30, minutes_per_mb, gpus, unweighed=checkpoint)
