"""Record work on a GPU as CUDA graphs, and leave torch usable if that fails."""

from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

import torch

Action = Callable[[], None]


class Recorder(Protocol):
    def warm_up(self, action: Action) -> None:
        """Do the action."""

    def record(self, action: Action) -> Action:
        """Return a quicker way to do the action, without doing it.

        If this raises, what it has returned before must not be used again.
        """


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
        graph, device = torch.cuda.CUDAGraph(), torch.cuda.current_device()
        generator = torch.cuda.default_generators[device]
        spare_state = generator.clone_state()
        # Thread-local, or NCCL's watchdog thread would spoil the capture.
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
