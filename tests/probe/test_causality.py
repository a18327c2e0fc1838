import pytest
import torch

from toys import CPU, fit_job, shape, toy_checkpoint
from wordorder.components import ENCODERS
from wordorder.probe import training
from wordorder.probe.detection import load_detector
from wordorder.probe.detector import OwnReader, Probe
from wordorder.probe.examples import write_wrd_examples
from wordorder.probe.training import is_causal_config
from wordorder.util.files import read_json, write_json

PLAN = {"steps": 2, "batch_size": 300, "learning_rate": 0.01}
SUBLAYER = """
import torch

class Sublayer(torch.nn.Module):
    def __init__(self, shape):
        super().__init__()
        self.gate = torch.nn.Parameter(torch.zeros(()))

    def forward(self, states, mask):
        return {}
"""


def test_only_the_causal_schemes_are_found_causal_and_no_random_number_is_used():
    before = torch.get_rng_state()
    found = {
        name for name in ENCODERS.built_in if is_causal_config(shape(encoder=name, dropout=0.5))
    }
    assert found == {"san-causal", "san-causal-nopos"}
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize(
    ("output", "causal"),
    [
        ("states.cumsum(1)", True),
        ("self.gate * states.cumsum(1)", True),
        ("states.cumsum(1) + self.gate * states.roll(-1, 1)", False),
        ("states.flip(1).cumsum(1).flip(1)", False),
        ("states", False),
    ],
)
def test_a_users_encoder_is_judged_by_what_it_does(tmp_path, output, causal):
    (tmp_path / "mine.py").write_text(SUBLAYER.format(output))
    assert is_causal_config(shape(encoder=str(tmp_path / "mine.py"))) == causal


def test_a_causal_encoders_detector_also_gets_the_next_tokens_state():
    probe, given = Probe(OwnReader(shape(encoder="san-causal"), 12), True, 0, causal=True), []
    probe.detectors.register_forward_pre_hook(lambda _, inputs: given.append(inputs[0]))
    source = torch.tensor([[4, 5, 6, 7, 8, 2], [9, 8, 7, 2, 0, 0]])
    probe.locate({"source": source, "starts": torch.tensor([[0, 2, 3], [0, 1, 0]])})
    states = torch.stack(probe.reader(source))
    for row, (own, following) in enumerate([([0, 2, 3], [2, 3, 5]), ([0, 1], [1, 3])]):
        expected = torch.cat([states[:, row, own], states[:, row, following]], -1)
        assert torch.equal(given[0][:, row, : len(own)], expected)


@pytest.mark.parametrize(("encoder", "causal"), [("san", False), ("san-causal", True)])
def test_the_folder_and_the_predictions_say_whether_it_is_causal(toy, tmp_path, encoder, causal):
    job = fit_job(toy / "dev", toy / "dev", tmp_path / "model", **PLAN)
    training.train_detector("wrd", shape(encoder=encoder), 0, job, toy / "subwords")
    load_detector(tmp_path / "model", CPU).predict({"dev": toy / "dev.x"}, tmp_path / "out")
    assert read_json(tmp_path / "model" / "model.json")["causal"] is causal
    assert read_json(tmp_path / "out" / "choice.json")["causal"] is causal


def test_a_causal_checkpoints_plain_detector_still_opens_but_is_not_resumed(
    toy, tmp_path, monkeypatch
):
    pytest.importorskip("transformers")
    from wordorder.nn.pretrained import fetch
    from wordorder.probe.pretrained import pretrained_tokenizer

    config = toy_checkpoint(tmp_path / "theirs") / "config.json"
    write_json(config, read_json(config) | {"is_decoder": True})
    checkpoint, data, model = tmp_path / "ours", tmp_path / "dev", tmp_path / "model"
    fetch(str(config.parent), checkpoint)
    write_wrd_examples(
        toy / "dev.x", toy / "dev.y", pretrained_tokenizer(checkpoint / "text"), data
    )
    job = fit_job(data, data, model, **PLAN)

    with monkeypatch.context() as first_release:
        first_release.setattr(training, "is_causal", lambda _: False)
        training.train_detector("pretrained", None, 0, job, checkpoint=checkpoint)
    description = read_json(model / "model.json")
    del description["causal"]
    write_json(model / "model.json", description)
    assert load_detector(model, CPU).probe.detectors.key.size(-1) == 16

    training.train_detector("pretrained", None, 0, job, checkpoint=checkpoint)
    assert load_detector(model, CPU).probe.detectors.key.size(-1) == 32
    facts = {"causal": True, "checkpoint": str(config.parent), "revision": None}
    assert facts.items() <= read_json(model / "model.json").items()
