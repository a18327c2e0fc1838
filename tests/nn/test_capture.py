"""The GPU's fast path. Its shapes and step logic run anywhere; the graphs need a GPU."""

import random
from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from toys import plan, shape
from wordorder.components import ENCODERS
from wordorder.nn.batches import bucketed
from wordorder.nn.dataset import Examples, write_examples
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.train.capture import CapturedUpdater, CudaGraphs
from wordorder.nn.train.trainer import Trainer
from wordorder.nn.train.updates import Updater
from wordorder.probe.detector import OwnReader, Probe
from wordorder.reorder.reorderers.pointer.network import Network as Pointer

BUCKETS = 2
PLAN = {"steps": 24, "batch_size": 40, "learning_rate": 0.003, "validate_every": 6, "clip": 1}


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
    "frozen": prober("san", frozen=True),
    **{encoder: prober(encoder) for encoder in ENCODERS.built_in},
}


class Rehearsal:
    """Like a graph, this replays the very action it recorded, with the tensors bound to it."""

    def __init__(self):
        self.recorded = 0

    def warm_up(self, action):
        action()

    def record(self, action):
        self.recorded += 1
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


@pytest.fixture(autouse=True)
def fresh_compiler():
    torch.compiler.reset()


@given(st.lists(st.integers(1, 90), min_size=1), st.integers(1, 12))
def test_buckets_are_few_and_hold_their_examples(sizes, buckets):
    rounded = bucketed(np.array(sizes), buckets)
    assert (rounded >= sizes).all()
    assert set(rounded) <= set(sizes)
    assert len(set(rounded)) == min(buckets, len(set(sizes)))


@pytest.mark.parametrize(
    ("task", "changes"),
    [
        *((task, {}) for task in TASKS),
        ("translation", {"accumulate": 2}),
        ("san", {"batch_unit": "sentences", "batch_size": 10}),
    ],
)
def test_replayed_fixed_shapes_give_the_plain_loss_curve(tmp_path, task, changes):
    recorder = Rehearsal()
    fast = curve(tmp_path / "fast", task, captured(recorder), **changes)
    assert fast == pytest.approx(curve(tmp_path / "plain", task, Updater, **changes), rel=1e-3)
    assert 2 < recorder.recorded <= BUCKETS + 1


def test_each_marked_module_compiles_whole_and_once_for_each_shape(tmp_path):
    graphs = []

    def backend(graph, _):
        graphs.append(graph)
        return graph.forward

    fast = curve(tmp_path / "fast", "translation", captured(Rehearsal(), backend))
    assert fast == pytest.approx(curve(tmp_path / "plain", "translation", Updater), rel=1e-3)
    assert len(graphs) == 3 * BUCKETS  # an encoder layer, a decoder layer and the loss


def test_a_failed_compilation_or_capture_only_warns(tmp_path, caplog):
    def fail(*_):
        raise RuntimeError("not here")

    recorder = Rehearsal()
    recorder.record = fail
    fast = curve(tmp_path / "fast", "translation", captured(recorder, fail))
    assert fast == pytest.approx(curve(tmp_path / "plain", "translation", Updater), rel=1e-3)
    warnings = [message[:14] for message in caplog.messages if "slower" in message]
    assert warnings == ["Cannot compile", "Cannot capture"]


def test_the_fast_path_resumes_what_the_plain_one_began(tmp_path):
    class Interrupted(Updater):
        def update(self, step, batches):
            if step == 14:
                raise KeyboardInterrupt
            super().update(step, batches)

    with pytest.raises(KeyboardInterrupt):
        curve(tmp_path / "mixed", "translation", Interrupted)
    mixed = curve(tmp_path / "mixed", "translation", captured(Rehearsal()))
    assert mixed == pytest.approx(curve(tmp_path / "plain", "translation", Updater), rel=1e-3)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("task", TASKS)
def test_cuda_graphs_give_the_plain_loss_curve_within_bf16_noise(tmp_path, caplog, task):
    fast = curve(tmp_path / "fast", task, captured(CudaGraphs(), "inductor"), "cuda")
    assert fast == pytest.approx(curve(tmp_path / "plain", task, Updater, "cuda"), rel=0.03)
    assert not any("slower" in message for message in caplog.messages)


def test_an_rnn_encoder_compiles_its_feed_forward_sublayer(tmp_path):
    graphs = []

    def backend(graph, _):
        graphs.append(graph)
        return graph.forward

    curve(tmp_path, "rnn", captured(Rehearsal(), backend))
    assert len(graphs) == 2 * BUCKETS  # that sublayer and the detector
