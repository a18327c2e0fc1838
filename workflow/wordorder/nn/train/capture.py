"""The fast way to update a model on a GPU: a few fixed shapes, compiled layers and CUDA graphs.

A step replays one graph for each batch (forward and backward) and one for the optimiser, so the
host launches two things instead of thousands, and never waits. All are made before the first step.

Compiled layers draw other dropout masks than plain ones, so there are two checks. Compiled
layers must agree with plain ones without dropout, and each graph with the step that it recorded
under the same seed. Whatever fails, or fails its check, is left out with a warning.
"""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from wordorder.nn.batches import Batch, Training, group, load_batch
from wordorder.nn.dataset import Examples, Indices
from wordorder.nn.device import is_out_of_memory, seed_dropout
from wordorder.nn.train import ranks
from wordorder.nn.train.updates import Updater

logger = logging.getLogger(__name__)

Action = Callable[[], None]
WARM_UPS = 3
MIN_WORK_TO_COMPILE = 5e15
"""Parameters times training tokens. Above this, compiling saves more time than it takes."""

Shape = tuple[int, int]


class CudaGraphs:
    def __init__(self) -> None:
        self._stream = torch.cuda.Stream()
        # Graphs may share memory, since all that outlives one is allocated outside them.
        self._pool = torch.cuda.graph_pool_handle()

    def warm_up(self, action: Action) -> None:
        self._stream.wait_stream(torch.cuda.current_stream())
        try:
            with torch.cuda.stream(self._stream):
                action()
        finally:
            torch.cuda.current_stream().wait_stream(self._stream)

    def record(self, action: Action) -> Action:
        """Return a replay of the action, without doing it. A failure breaks earlier replays too."""
        graph, device = torch.cuda.CUDAGraph(), torch.cuda.current_device()
        generator = torch.cuda.default_generators[device]
        spare_state = generator.clone_state()
        # Thread-local, or NCCL's watchdog thread would break the capture.
        capture = torch.cuda.graph(graph, self._pool, self._stream, "thread_local")
        try:
            # When a capture fails to end, torch skips the rest of its tidying. Its stream stays
            # current, its generator (in 2.11) in capture mode, and its allocator on our pool.
            with torch.cuda.stream(self._stream), capture:
                action()
        except Exception:
            graph.reset()
            generator.graphsafe_set_state(spare_state)
            with suppress(RuntimeError):  # if the capture did end, or this torch has tidied up
                torch._C._cuda_endAllocateToPool(device, self._pool)
                torch._C._cuda_releasePool(device, self._pool)
            raise
        return graph.replay


class Outcome(NamedTuple):
    loss: float
    gradient_norm: float

    def agrees_with(self, other: "Outcome") -> bool:
        """Allow for bf16, whose 8 bits round differently when operations are fused."""
        same_loss = math.isclose(self.loss, other.loss, rel_tol=0.02)
        return same_loss and math.isclose(self.gradient_norm, other.gradient_norm, rel_tol=0.05)

    def __str__(self) -> str:
        return f"a loss of {self.loss:.4g} and a gradient norm of {self.gradient_norm:.4g}"


def snapshot(tensors: Sequence[Tensor]) -> list[Tensor]:
    return [tensor.detach().to("cpu", copy=True) for tensor in tensors]


@torch.no_grad()
def overwrite(tensors: Sequence[Tensor], values: Sequence[Tensor]) -> None:
    for tensor, value in zip(tensors, values, strict=True):
        tensor.copy_(value)


@contextmanager
def without_dropout(model: nn.Module) -> Iterator[None]:
    """Like `eval`, except that cuDNN gives an RNN's gradients only in training mode."""
    modes = {module: module.training for module in model.modules()}
    rates = {module: module.dropout for module in modes if isinstance(module, nn.RNNBase)}
    model.eval()
    for rnn in rates:
        rnn.training, rnn.dropout = modes[rnn], 0.0
    try:
        yield
    finally:
        for module, mode in modes.items():
            module.training = mode
        for rnn, rate in rates.items():
            rnn.dropout = rate


def worth_compiling(model: nn.Module, examples: Examples, plan: Training) -> bool:
    per_unit = examples.sizes.mean() if plan.batch_unit == "sentences" else 1
    tokens = plan.steps * plan.accumulate * plan.batch_size * float(per_unit)
    return tokens * sum(p.numel() for p in model.parameters()) >= MIN_WORK_TO_COMPILE


class CapturedUpdater(Updater):
    """Pads each batch to the shape of its bucket, and replays that shape's graph.

    `backend` is the compiler's. "auto" is Inductor, or none for a training too short to repay it.
    """

    def __init__(
        self,
        model: nn.Module,
        examples: Examples,
        plan: Training,
        buckets: int,
        recorder: CudaGraphs,
        backend: str | Callable[..., Any] | None = "auto",
    ) -> None:
        super().__init__(model, examples, plan, buckets)
        if backend == "auto":
            backend = "inductor" if worth_compiling(model, examples, plan) else None
        self._recorder, self._backend = recorder, backend
        self._stance = "default"
        self._inputs: dict[Shape, Batch] = {}
        self._replays: dict[Shape | None, Action] = {}
        """A graph for each batch shape. The optimiser's is under the key None."""
        self._weights = list(self.parameters.values())
        self._untrained = snapshot(self._weights) if backend else []
        # A graph needs fixed addresses, so the gradients and the rate are allocated once.
        counts = [p.numel() for p in self._weights]
        self._block = torch.zeros(sum(counts), device=self.device)
        for p, part in zip(self._weights, self._block.split(counts), strict=True):
            p.grad = part.view_as(p)
        self._rate = torch.zeros((), device=self.device)

    def _prepare(self) -> nn.Module:
        # DDP's hooks cannot be replayed, so the ranks sum the gradients between the graphs.
        return self.model

    def paused(self) -> AbstractContextManager[object]:
        return torch.compiler.set_stance("force_eager") if self._backend else nullcontext()

    def update(self, step: int, batches: Sequence[Indices]) -> None:
        # Set up at the first update, since a finished training makes none.
        if not self._inputs:
            self._set_up()
        super().update(step, batches)

    def _shape(self, batch: Indices) -> Shape:
        width = int(self.sizes[batch[0]])
        rows = self.plan.rows(width)
        if self.plan.accumulate % ranks.size():
            rows = -(-rows // ranks.size())
        return rows, width

    def _learn(self, batch: Indices, ours: Indices, weight: float) -> None:
        shape = self._shape(batch)
        loaded = load_batch(self.examples, ours, self.device, weight, shape)
        if replay := self._replays.get(shape):
            for field, tensor in loaded.items():
                self._inputs[shape][field].copy_(tensor)
            replay()
        else:
            self._compiled_backward(loaded)

    def _descend(self, rate: float) -> None:
        self._rate.fill_(rate)
        if ranks.size() > 1:
            ranks.total(self._block).div_(ranks.size())
        self._replays.get(None, self._step_in_place)()

    def _step_in_place(self) -> None:
        self._step(self._rate)
        self._block.zero_()

    def _compiled_backward(self, batch: Batch) -> None:
        with torch.compiler.set_stance(self._stance) if self._backend else nullcontext():
            self._backward(batch)

    def _set_up(self) -> None:
        """Compile, capture and check, and leave the model and the optimiser as they were."""
        samples: dict[Shape, Indices] = {}
        # Widest first: the narrower graphs then fit into the memory that the first has taken.
        for batch in group(self.sizes, self.plan.batch_size, self.plan.batch_unit):
            shape = self._shape(batch)
            samples.setdefault(shape, batch[: shape[0]])
        self._inputs = {shape: self._sample(batch, shape) for shape, batch in samples.items()}
        state = [*self._weights, *self.model.buffers(), *self.optimiser.tensors()]
        before = snapshot(state)
        if self._backend and (failure := self._compile(*next(iter(samples.items())))):
            logger.warning("Cannot compile the model, so training will be slower: %s", failure)
            self._stance = "force_eager"
        if failure := self._capture():
            logger.warning("Cannot capture CUDA graphs, so training will be slower: %s", failure)
            self._replays.clear()
        overwrite(state, before)
        self._clear()
        logger.info(
            "Batches come in %d shapes, with %s layers and %s CUDA graphs",
            len(samples),
            "compiled" if self._backend and self._stance == "default" else "plain",
            len(self._replays) or "no",
        )

    def _sample(self, batch: Indices, shape: Shape) -> Batch:
        weight = 1 / int(self.examples.lengths["target"][batch].sum())
        return load_batch(self.examples, batch, self.device, weight, shape)

    def _clear(self) -> None:
        self._block.zero_()
        self._pending.zero_()

    def _outcome(self, action: Action) -> Outcome:
        self._clear()
        seed_dropout(self.plan.seed, self.device)
        action()
        return Outcome(float(self._pending), float(self._block.norm()))

    def _try(self, batch: Batch) -> Outcome:
        # Use the recorder's stream: autograd state from another stream can break a capture.
        action = partial(self._compiled_backward, batch)
        return self._outcome(partial(self._recorder.warm_up, action))

    def _compile(self, shape: Shape, batch: Indices) -> str | None:
        """Compile the marked layers for every shape. Return what went wrong, if anything did."""
        # A resumed model's loss may be so near 0 that rounding alone would fail the check.
        overwrite(self._weights, self._untrained)
        self._untrained = []
        # Plain layers take more memory than compiled ones, so they get a part of the batch.
        part = batch[: -(-len(batch) // 4)]
        alone, padded = self._sample(part, (len(part), shape[1])), self._sample(part, shape)
        with without_dropout(self.model):
            plain = self._try(alone)
        torch.compiler.config.recompile_limit = 256  # Each layer is compiled for each shape.
        for module in self.model.modules():
            if getattr(module, "compilable", False):
                module.compile(dynamic=False, backend=self._backend)
        try:
            with without_dropout(self.model):
                compiled = self._try(padded)
            if not compiled.agrees_with(plain):
                return f"it gives {compiled}, and the plain step {plain}."
            for inputs in self._inputs.values():
                self._try(inputs)
        except RuntimeError as error:
            if is_out_of_memory(error):
                raise
            return str(error)
        return None

    def _capture(self) -> str | None:
        """Record a graph for every shape. Return what went wrong, if anything did."""
        # All that runs outside the graphs comes first, or its memory would add to theirs.
        expected = {}
        for shape, inputs in self._inputs.items():
            for _ in range(WARM_UPS):
                expected[shape] = self._try(inputs)
        # The rate is still 0, so the weights stay as they are.
        self._clear()
        for _ in range(WARM_UPS):
            self._recorder.warm_up(self._step_in_place)
        try:
            for shape, inputs in self._inputs.items():
                action = partial(self._compiled_backward, inputs)
                self._replays[shape] = self._recorder.record(action)
            self._replays[None] = self._recorder.record(self._step_in_place)
        except RuntimeError as error:
            # A failed capture raises a second error on exit, so report the first one.
            return str(error.__context__ or error)
        for shape, plain in expected.items():
            if not (replayed := self._outcome(self._replays[shape])).agrees_with(plain):
                return f"a graph gives {replayed}, and the plain step {plain}."
        return None
