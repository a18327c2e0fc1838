"""The fast way to update a model on a GPU: a few fixed shapes, compiled layers and CUDA graphs.

A step replays one graph for each batch (forward and backward) and one for the optimiser, so the
host launches two things instead of thousands, and never waits. Whatever cannot be compiled or
captured runs as it is, with a warning.
"""

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, Protocol

import torch
from torch import nn

from wordorder.nn.batches import Batch, load_batch
from wordorder.nn.dataset import Examples, Indices
from wordorder.nn.train import distributed
from wordorder.nn.train.schedule import Training
from wordorder.nn.train.updates import Updater

logger = logging.getLogger(__name__)

Action = Callable[[], None]
WARM_UPS = 3


class Recorder(Protocol):
    def warm_up(self, action: Action) -> None:
        """Do the action."""

    def record(self, action: Action) -> Action:
        """Return a quicker way to do the action, without doing it."""


class CudaGraphs:
    def __init__(self) -> None:
        self._stream = torch.cuda.Stream()
        # Graphs may share memory, since all that outlives one is allocated outside them.
        self._pool = torch.cuda.graph_pool_handle()

    def warm_up(self, action: Action) -> None:
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            action()
        torch.cuda.current_stream().wait_stream(self._stream)

    def record(self, action: Action) -> Action:
        graph = torch.cuda.CUDAGraph()
        # Thread-local, or NCCL's watchdog thread would spoil the capture.
        with torch.cuda.graph(graph, self._pool, self._stream, capture_error_mode="thread_local"):
            action()
        return graph.replay


class CapturedUpdater(Updater):
    """Pads each batch to the shape of its bucket, and replays that shape's graph."""

    def __init__(
        self,
        model: nn.Module,
        examples: Examples,
        plan: Training,
        buckets: int,
        recorder: Recorder,
        backend: str | Callable[..., Any] | None = "inductor",
    ) -> None:
        super().__init__(model, examples, plan, buckets)
        self._recorder: Recorder | None = recorder
        self._stance = "default"
        self._inputs: dict[tuple[int, int], Batch] = {}
        self._calls: dict[object, int] = {}
        self._replays: dict[object, Action] = {}
        for module in model.modules():
            if backend and getattr(module, "compilable", False):
                module.compile(dynamic=False, backend=backend)
        # A graph reads and writes fixed addresses: so the gradients, in one block, and the rate.
        counts = [p.numel() for p in self.parameters.values()]
        self._block = torch.zeros(sum(counts), device=self.device)
        for p, part in zip(self.parameters.values(), self._block.split(counts), strict=True):
            p.grad = part.view_as(p)
        self._rate = torch.zeros((), device=self.device)

    def _prepare(self) -> nn.Module:
        # DDP's hooks cannot be replayed, so the ranks sum the gradients between the graphs.
        return self.model

    def paused(self) -> AbstractContextManager[object]:
        return torch.compiler.set_stance("force_eager")

    def _gradients(self, step: int, batches: Sequence[Indices], weight: float) -> None:
        try:
            with (
                torch._dynamo.config.patch(recompile_limit=256),
                torch.compiler.set_stance(self._stance),
            ):
                super()._gradients(step, batches, weight)
        except torch._dynamo.exc.TorchDynamoException as error:
            logger.warning("Cannot compile the model, so training will be slower: %s", error)
            self._stance = "force_eager"
            self._calls.clear()
            self._block.zero_()
            self._pending.zero_()
            self._gradients(step, batches, weight)

    def _learn(self, batch: Indices, ours: Indices, weight: float) -> None:
        width = int(self.sizes[batch[0]])
        rows = self.plan.rows(width)
        if self.plan.accumulate % distributed.size():
            rows = -(-rows // distributed.size())
        shape = (rows, width)
        loaded = load_batch(self.examples, ours, self.device, weight, shape)
        inputs = self._inputs.setdefault(shape, loaded)
        for field, tensor in loaded.items():
            inputs[field].copy_(tensor)
        self._run(shape, partial(self._backward, inputs))

    def _descend(self, rate: float) -> None:
        self._rate.fill_(rate)
        if distributed.size() > 1:
            distributed.total(self._block).div_(distributed.size())
        self._run("step", self._step_in_place)

    def _step_in_place(self) -> None:
        self._step(self._rate)
        self._block.zero_()

    def _run(self, key: object, action: Action) -> None:
        """Do an action. Its first few calls are the warm-up that a capture needs."""
        self._calls[key] = self._calls.get(key, 0) + 1
        if self._recorder and key not in self._replays:
            if self._calls[key] <= WARM_UPS:
                self._recorder.warm_up(action)
                return
            try:
                self._replays[key] = self._recorder.record(action)
            except RuntimeError as error:
                logger.warning("Cannot capture a CUDA graph, so training will be slower: %s", error)
                self._recorder = None
        self._replays.get(key, action)()
