"""Choose where a network runs, and at what precision."""

import fcntl
import itertools
import logging
import os
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

import torch
from torch import nn

from wordorder.errors import UserError
from wordorder.util.gpus import ON_CLUSTER, REQUEST, visible_gpus

logger = logging.getLogger(__name__)


def use_device(name: str | torch.device | None) -> torch.device:
    """Set up the named device. With no name, take a GPU if there is one, or else the CPU."""
    if name is not None and not re.fullmatch(r"cpu|cuda(:\d{1,3})?", str(name)):
        raise UserError(f"There is no device '{name}'. Give cpu, cuda, or one such as cuda:1.")
    device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
    if device.type == "cuda":
        if (device.index or 0) >= (count := torch.cuda.device_count()):
            raise UserError(f"There is no device '{name}': torch finds {count} GPUs here. Try cpu.")
        device = torch.device("cuda", device.index or 0)
    use(device)
    return device


def device_of(model: nn.Module) -> torch.device:
    return next(model.parameters()).device


@contextmanager
def first_free_lock(locks: list[Path]) -> Iterator[int]:
    """Hold the first of these lock files that is free, waiting if none is, and yield its index."""
    for attempt, (index, lock) in enumerate(itertools.cycle(enumerate(locks))):
        with lock.open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if attempt == len(locks) - 1:
                    logger.info("Waiting for another job to release %s", lock)
                time.sleep(0.1)
                continue
            except OSError as error:
                # Lustre may have no locks. The run's own lock still keeps other runs away.
                logger.info("Going on without a lock on %s: %s", lock, error)
            yield index
            return


def _unusable(cause: str) -> UserError:
    build = f"for CUDA {torch.version.cuda}" if torch.version.cuda else "without CUDA"
    return UserError(
        f"This job has a GPU, but torch {torch.__version__}, built {build}, cannot use it: "
        f"{cause.strip().splitlines()[0]}\n"
        "Install a torch that suits the GPU and the CUDA version that nvidia-smi shows "
        "(https://pytorch.org/get-started/locally/), or update NVIDIA's driver. With --use-conda, "
        "torch is the one in envs/. To run on the CPU instead, set `resources: {gpus: 0}`, and "
        'hide the GPU with CUDA_VISIBLE_DEVICES="".'
    )


def has_gpu() -> bool:
    """Tell whether this job runs on a GPU. Raise if it has one that torch cannot use."""
    if (request := REQUEST.get()) == (0, 0):  # The job is too small to be worth a GPU.
        return False
    if torch.cuda.is_available():
        return True
    # On a cluster, the node's GPUs may belong to other jobs, so only the request counts.
    expected = request[0] if request and ON_CLUSTER in os.environ else visible_gpus()
    if expected:
        try:
            # Unlike `is_available`, this says why. A build without CUDA fails an assertion.
            torch.cuda.init()
        except (RuntimeError, AssertionError) as error:
            raise _unusable(str(error)) from error
        raise _unusable("It finds no device.")
    return False


def use(device: torch.device) -> None:
    if device.type != "cuda":
        return
    try:
        torch.cuda.set_device(device)
        # A GPU that is too old or too new for this build fails only at its first kernel.
        torch.ones(1, device=device).item()
    except RuntimeError as error:
        if is_out_of_memory(error):
            raise
        raise _unusable(str(error)) from error
    # cuDNN's attention plans anew for every shape, and sentences come in many.
    torch.backends.cuda.enable_cudnn_sdp(False)


def is_out_of_memory(error: BaseException) -> bool:
    """torch's allocator raises its own type. CUDA's libraries only say so in their message."""
    said = re.search(r"CUDA (error: )?out of memory|STATUS_ALLOC_FAILED", str(error))
    return isinstance(error, torch.OutOfMemoryError) or bool(said)


@contextmanager
def explain_out_of_memory(hint: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        logger.info("%s", error)
        raise UserError(f"The GPU ran out of memory. {hint}") from error


@contextmanager
def _free_gpus(gpus: int) -> Iterator[list[torch.device]]:
    """Lock free GPUs. Snakemake counts GPUs but does not assign them, so jobs use lock files."""
    uuids = [torch.cuda.get_device_properties(i).uuid for i in range(torch.cuda.device_count())]
    folder = Path(tempfile.gettempdir())
    locks = [folder / f"wordorder-{os.getuid()}-{uuid}.lock" for uuid in uuids]
    with ExitStack() as held:
        # One job chooses at a time, or two could each hold half of what both wait for.
        with first_free_lock([locks[0].with_suffix(".choosing")]):
            wanted = range(min(max(gpus, 1), len(uuids)))
            devices = [
                torch.device("cuda", held.enter_context(first_free_lock(locks))) for _ in wanted
            ]
        yield devices


@contextmanager
def own_devices(gpus: int) -> Iterator[list[torch.device]]:
    """Yield up to this many GPUs that no other job of this user has, or else the CPU."""
    hint = "See with nvidia-smi whether another program holds some, or use a larger GPU."
    choice = _free_gpus(gpus) if has_gpu() else nullcontext([torch.device("cpu")])
    with choice as devices, explain_out_of_memory(hint):
        if len(devices) == 1:  # With several, each GPU is set up by its own worker process.
            use(devices[0])
        logger.info("Device: %s", describe(devices))
        yield devices


def describe(devices: Sequence[torch.device]) -> str:
    """Name the devices, and the precision on them."""
    names = (
        f"{device} ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else "cpu"
        for device in devices
    )
    return f"{', '.join(names)}, in {'bf16' if _gpu_with_bf16(devices[0]) else 'fp32'}"


@contextmanager
def own_device(name: str | torch.device | None = None) -> Iterator[torch.device]:
    """Yield the device that the user named, or else a free one."""
    with nullcontext([use_device(name)]) if name else own_devices(1) as (device,):
        yield device


def seed_dropout(seed: int, device: torch.device) -> None:
    """Seed one device's generator, which is far quicker than `torch.manual_seed`."""
    (torch.cuda if device.type == "cuda" else torch.default_generator).manual_seed(seed)


def _gpu_with_bf16(device: torch.device) -> bool:
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def has_bf16(device: torch.device) -> bool:
    """Tell whether a GPU or a CPU computes in bf16 itself. To emulate it is slower than fp32."""
    native = any(map(torch.cpu.get_capabilities().get, ["amx_bf16", "avx512_bf16"]))
    return native if device.type == "cpu" else _gpu_with_bf16(device)


def mixed_precision(device: torch.device, cache: bool = False) -> torch.autocast:
    """Compute in bf16 on a GPU that has it, and in full precision anywhere else.

    A `cache` of cast weights would go stale inside a CUDA graph.
    """
    return torch.autocast(device.type, torch.bfloat16, _gpu_with_bf16(device), cache)


@contextmanager
def inference(model: nn.Module) -> Iterator[None]:
    """Run a model without dropout or gradients."""
    was_training = model.training
    model.eval()
    try:
        with torch.no_grad(), mixed_precision(device_of(model), cache=True):
            yield
    finally:
        model.train(was_training)


def search_budget(device: torch.device, beam: int) -> int:
    """Return how many source tokens to decode at once: a GPU wants many, a CPU's cache few."""
    return (100_000 if device.type == "cuda" else 10_000) // beam


def cap_batch_size(pieces: int, layers: int, width: int) -> int:
    """Lower a batch's size until every layer's states together have 90 million numbers at most."""
    return max(1, min(pieces, 90_000_000 // (layers * width)))
