"""The GPU's fast path. Its shapes and step logic run anywhere; the graphs need a GPU."""

import logging
import random
from dataclasses import asdict
from functools import partial
from unittest.mock import Mock

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from toys import plan, shape
from wordorder.components import ENCODERS
from wordorder.config.load import load_study
from wordorder.config.models import Architecture
from wordorder.config.types import structure
from wordorder.nn.batches import Training, bucketed
from wordorder.nn.dataset import Examples, write_examples
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.train.capture import CapturedUpdater, CudaGraphs, worth_compiling
from wordorder.nn.train.trainer import Trainer
from wordorder.nn.train.updates import Updater
from wordorder.probe.detector import OwnReader, Probe
from wordorder.reorder.reorderers.pointer.network import Network as Pointer

BUCKETS = 2
PLAN = {"steps": 24, "batch_size": 40, "learning_rate": 0.003, "validate_every": 6, "clip": 1}
DROPOUT = {"dropout": 0.3, "attention_dropout": 0.3}


def copying(ids):
    return {"source": ids, "target": ids}


def sorting(ids):
    return {"source": ids, "last": ids, "target": np.argsort(ids).tolist()}


def finding(ids):
    places = {"target": [int(np.argmax(ids))], "original": [int(np.argmin(ids))]}
    return {"source": ids, "starts": range(len(ids)), **places}


def prober(encoder, frozen=False):
    size, causal = shape(layers=1, encoder=encoder), "causal" in encoder
    return lambda: Probe(OwnReader(size, 12), frozen, 0.0, causal), finding


TASKS = {
    "translation": (lambda: Seq2Seq(shape(layers=1), [12]), copying),
    "pointer": (lambda: Pointer(shape(layers=1, encoder="rnn"), 12), sorting),
    "dropout": (lambda: Seq2Seq(shape(layers=1, **DROPOUT), [12]), copying),
    "frozen": prober("san", frozen=True),
    **{encoder: prober(encoder) for encoder in ENCODERS.built_in},
}


class Rehearsal:
    """Like a graph, this replays the very action it recorded, with the tensors bound to it."""

    def __init__(self):
        self.recorded = []

    def warm_up(self, action):
        action()

    def record(self, action):
        self.recorded.append(action)
        return action


def curve(folder, task, updater, device="cpu", **changes):
    (build, example), rng = TASKS[task], random.Random(0)
    rows = ([rng.randint(4, 11) for _ in range(rng.randint(2, 9))] for _ in range(47))
    write_examples(folder / "data", example, rows)
    data = Examples(folder / "data")
    torch.manual_seed(0)
    made = updater(build().to(device), data, plan(**PLAN | changes), BUCKETS)
    history = Trainer(made, data, folder / "checkpoint").run()
    return [row[key] for row in history for key in ("loss", "dev_loss")]


def captured(recorder, backend=None):
    return partial(CapturedUpdater, recorder=recorder, backend=backend)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return pytest.approx(curve(tmp_path_factory.mktemp("plain"), "translation", Updater), rel=1e-3)


@pytest.fixture
def compiler():
    """A backend that keeps the graphs that it is given, and runs them as they are."""

    def backend(graph, _):
        backend.graphs.append(graph)
        return graph.forward

    torch.compiler.reset()
    backend.graphs = []
    return backend


@pytest.fixture
def warnings(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("wordorder"), "propagate", True)
    return lambda: [r.getMessage() for r in caplog.records if "slower" in r.getMessage()]


@given(st.lists(st.integers(1, 90), min_size=1), st.integers(1, 12))
def test_buckets_are_few_and_hold_their_examples(sizes, buckets):
    rounded = bucketed(np.array(sizes), buckets)
    assert (rounded >= sizes).all()
    assert set(rounded) <= set(sizes)
    assert len(set(rounded)) == min(buckets, len(set(sizes)))


@pytest.mark.parametrize(
    ("task", "changes"),
    [
        *((task, {}) for task in TASKS if task != "dropout"),
        ("translation", {"accumulate": 2}),
        *((task, {"optimizer": "muon", "weight_decay": 0.1}) for task in ("translation", "rnn")),
        ("san", {"batch_unit": "sentences", "batch_size": 10}),
    ],
)
def test_replayed_fixed_shapes_give_the_plain_loss_curve(tmp_path, warnings, task, changes):
    recorder = Rehearsal()
    fast = curve(tmp_path / "fast", task, captured(recorder), **changes)
    assert fast == pytest.approx(curve(tmp_path / "plain", task, Updater, **changes), rel=1e-3)
    assert len(recorder.recorded) == BUCKETS + 1
    assert not warnings()


def test_every_shape_is_captured_before_the_first_step_and_the_widest_first(tmp_path):
    recorder, seen = Rehearsal(), []

    class Watched(CapturedUpdater):
        def _gradients(self, *arguments):
            seen.append([action.args[0]["source"].size(1) for action in recorder.recorded[:-1]])
            super()._gradients(*arguments)

    curve(tmp_path, "translation", lambda *a: Watched(*a[:3], 4, recorder), steps=12)
    assert len(seen[0]) == 4
    assert seen == [sorted(seen[0], reverse=True)] * 12


def test_each_marked_module_compiles_whole_and_once_for_each_shape(tmp_path, plain, compiler):
    assert curve(tmp_path, "translation", captured(Rehearsal(), compiler)) == plain
    # An encoder layer, a decoder layer and the loss; for each shape, and for the check.
    assert len(compiler.graphs) == 3 * (BUCKETS + 1)


def test_an_rnn_encoder_compiles_its_feed_forward_sublayer(tmp_path, compiler):
    curve(tmp_path, "rnn", captured(Rehearsal(), compiler), steps=1)
    assert sum("relu" in graph.code for graph in compiler.graphs) >= BUCKETS


@pytest.mark.parametrize(
    ("size", "worth"), [("demo", False), ("small", False), ("medium", True), ("base", True)]
)
def test_only_the_large_sizes_repay_compiling(tmp_path, size, worth):
    config = {"name": "a", "size": size, "corpora": {"en-kn": {"train": [{"generate": 9}]}}}
    study = load_study(config | {"reordering": {}})
    write_examples(tmp_path / "data", copying, [[4] * 25])
    for name in "transformer", "wrd", "translation":
        settings = asdict(study.models[name]) | {"seed": 1}
        with torch.device("meta"):
            model = Seq2Seq(structure(Architecture, settings), [study.text.merges])
        assert (
            worth_compiling(model, Examples(tmp_path / "data"), structure(Training, settings))
            == worth
        )


def test_a_short_training_compiles_nothing(tmp_path, monkeypatch, plain):
    monkeypatch.delattr(torch.nn.Module, "compile")
    assert curve(tmp_path, "translation", partial(CapturedUpdater, recorder=Rehearsal())) == plain


def test_a_compiler_with_dropout_masks_of_its_own_passes_the_check(tmp_path, compiler, warnings):
    def backend(graph, _):
        def run(*inputs):
            torch.rand(7)
            return graph(*inputs)

        return run

    curve(tmp_path, "dropout", lambda *a: CapturedUpdater(*a[:3], 1, Rehearsal(), backend), steps=1)
    assert not warnings()


def fail(*_):
    raise RuntimeError("not here")


def wrong_gradients(graph, _):
    """Compile to the right values, with twice their gradient."""
    return lambda *inputs: [2 * x - x.detach() for x in graph(*inputs)]


@pytest.mark.parametrize(("backend", "words"), [(fail, "not here"), (wrong_gradients, "norm of")])
def test_a_failed_or_wrong_compilation_only_warns(
    tmp_path, plain, compiler, warnings, backend, words
):
    recorder = Rehearsal()
    assert curve(tmp_path, "translation", captured(recorder, backend)) == plain
    (warning,) = warnings()
    assert warning.startswith("Cannot compile")
    assert words in warning
    assert recorder.recorded


@pytest.mark.parametrize("fault", ["fails", "does nothing", "runs twice"])
def test_after_a_failed_or_wrong_capture_no_graph_is_used(tmp_path, plain, warnings, fault):
    replayed = []

    class Faulty(Rehearsal):
        def record(self, action):
            super().record(action)
            if len(self.recorded) != 2:
                return lambda: replayed.append(action())
            if fault == "fails":
                fail()
            return lambda: [action() for _ in range(2 if fault == "runs twice" else 0)]

    assert curve(tmp_path, "translation", captured(Faulty())) == plain
    assert [warning[:14] for warning in warnings()] == ["Cannot capture"]
    assert len(replayed) <= 1  # by the check


def test_running_out_of_memory_is_not_taken_for_a_failed_compilation(tmp_path, compiler):
    def run_out(*_):
        raise torch.OutOfMemoryError("CUDA out of memory.")

    with pytest.raises(torch.OutOfMemoryError):
        curve(tmp_path, "translation", captured(Rehearsal(), lambda *_: run_out))


def test_the_fast_path_resumes_what_the_plain_one_began(tmp_path, plain, compiler):
    class Interrupted(Updater):
        def update(self, step, batches):
            if step == 14:
                raise KeyboardInterrupt
            super().update(step, batches)

    with pytest.raises(KeyboardInterrupt):
        curve(tmp_path, "translation", Interrupted)
    # Trying the compiler puts the first weights back for a while, even if it then fails.
    assert curve(tmp_path, "translation", captured(Rehearsal(), fail)) == plain
    finished = Rehearsal()
    assert curve(tmp_path, "translation", captured(finished)) == plain
    assert not finished.recorded


def test_a_spoilt_capture_leaves_the_stream_generator_and_allocator_usable(monkeypatch):
    """Torch's own `graph` runs here, over stand-ins for CUDA that fail as the real ones do."""
    state = {"stream": "default", "generator": "free", "pool": "none"}

    class Switch:
        def __init__(self, stream):
            self.stream = stream

        def __enter__(self):
            self.before, state["stream"] = state["stream"], self.stream

        def __exit__(self, *_):
            state["stream"] = self.before

    graph, generator = Mock(), Mock()
    graph.capture_begin = lambda *_, **__: state.update(generator="capturing", pool="filling")
    graph.capture_end = fail
    generator.clone_state = lambda: state["generator"]
    generator.graphsafe_set_state = lambda saved: state.update(generator=saved)
    cuda = {"CUDAGraph": lambda: graph, "default_generators": [generator], "stream": Switch}
    cuda |= dict.fromkeys(["Stream", "graph_pool_handle", "synchronize", "empty_cache"], Mock())
    for name, stand_in in (cuda | {"current_device": lambda: 0}).items():
        monkeypatch.setattr(torch.cuda, name, stand_in)
    for name, stand_in in {
        "_host_emptyCache": Mock(),
        "_cuda_endAllocateToPool": lambda *_: state.update(pool="held"),
        "_cuda_releasePool": lambda *_: state.update(pool="none"),
    }.items():
        monkeypatch.setattr(torch._C, name, stand_in, raising=False)
    monkeypatch.setattr(torch.cuda.graph, "default_capture_stream", None)
    with pytest.raises(RuntimeError, match="not here"):
        CudaGraphs().record(lambda: None)
    assert state == {"stream": "default", "generator": "free", "pool": "none"}


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("task", "backend"),
    [
        *((task, None) for task in TASKS if task != "dropout"),
        *((task, "inductor") for task in ("translation", "pointer", "san")),
    ],
)
def test_cuda_graphs_give_the_plain_loss_curve_within_bf16_noise(
    tmp_path, compiler, warnings, task, backend
):
    fast = curve(tmp_path / "fast", task, captured(CudaGraphs(), backend), "cuda")
    assert fast == pytest.approx(curve(tmp_path / "plain", task, Updater, "cuda"), rel=0.03)
    assert not warnings()


@pytest.mark.gpu
@pytest.mark.parametrize("backend", [None, "inductor"])
def test_cuda_graphs_with_dropout_pass_their_check(tmp_path, compiler, warnings, backend):
    losses = curve(tmp_path, "dropout", captured(CudaGraphs(), backend), "cuda")
    assert not warnings()
    assert losses[-1] < losses[1]


@pytest.mark.gpu
def test_training_with_dropout_goes_on_after_a_spoilt_capture(tmp_path, warnings):
    class Spoilt(CudaGraphs):
        def record(self, action):
            # To wait for the GPU is forbidden in a capture.
            return super().record(lambda: [action(), torch.ones(1, device="cuda").item()])

    losses = curve(tmp_path / "spoilt", "dropout", captured(Spoilt()), "cuda")
    assert [warning[:14] for warning in warnings()] == ["Cannot capture"]
    assert torch.cuda.current_stream() == torch.cuda.default_stream()
    torch.cuda.empty_cache()
    after = curve(tmp_path / "after", "dropout", captured(CudaGraphs()), "cuda")
    assert losses == pytest.approx(after, rel=0.03)
    assert len(warnings()) == 1


@pytest.mark.gpu
def test_muon_in_a_cuda_graph_gives_the_plain_loss_curve(tmp_path, warnings):
    options = {"device": "cuda", "optimizer": "muon", "weight_decay": 0.1}
    expected = curve(tmp_path / "plain", "translation", Updater, **options)
    found = curve(tmp_path / "fast", "translation", captured(CudaGraphs()), **options)
    assert found == pytest.approx(expected, rel=0.05)
