import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from toys import CPU, SHAPE, shape, toy_sentences
from wordorder.nn.batches import load_batch
from wordorder.nn.dataset import Examples
from wordorder.nn.encoder import ENCODERS
from wordorder.nn.train.fitting import Fit
from wordorder.probe.accuracy import accuracy, chance
from wordorder.probe.detection import detect
from wordorder.probe.detector import Detectors, OwnReader, Probe
from wordorder.probe.instances import read_instances
from wordorder.probe.training import train_detector
from wordorder.probe.translation import translate_file
from wordorder.probe.translator import train_translator
from wordorder.text.subwords import write_translation_examples
from wordorder.util.files import read_json, read_lines, read_tokens, write_lines, write_tokens

PLAN = SHAPE | {"width": 32, "batch_size": 400, "learning_rate": 0.01, "clip": 1}


def test_the_detector_computes_the_papers_equations():
    torch.manual_seed(0)
    detectors, states = Detectors(2, 8), torch.randn(2, 1, 5, 8)
    scores = detectors(states, torch.tensor([[True] * 4 + [False]])).exp()
    for layer in range(2):
        h = states[layer, 0, :4]
        insert = (torch.tanh(h @ detectors.insert[layer]) @ detectors.weigh[layer])[:, 0].softmax(0)
        e = insert @ (h @ detectors.query[layer])
        original = ((h @ detectors.key[layer]) @ e / 8**0.5).softmax(0)
        torch.testing.assert_close(scores[:, layer, 0, :4], torch.stack([insert, original]))
    assert not scores[..., 4].any()


@pytest.mark.parametrize("encoder", ENCODERS)
def test_neither_the_batch_nor_the_gold_labels_change_a_prediction(toy, encoder):
    torch.manual_seed(0)
    probe = Probe(OwnReader(shape(encoder=encoder, dropout=0.5), 200), True, 0.0).train()
    examples = Examples(toy / "dev")
    short, long = examples.sizes.argmin(), examples.sizes.argmax()
    batch = load_batch(examples, np.array([short]), CPU)
    alone = probe.locate({"source": batch["source"], "starts": batch["starts"]})
    together = probe.locate(load_batch(examples, np.array([long, short]), CPU))
    torch.testing.assert_close(together[:, :, 1:, : alone.size(-1)], alone, atol=1e-4, rtol=1e-4)


def both(toy, folder):
    detect(folder / "model", [toy / "dev"], folder / "out", "best")
    predicted = read_instances(toy / "dev.x", folder / "out" / "dev.y", gold=False)
    gold = read_instances(toy / "dev.x", toy / "dev.y")
    return accuracy(gold, (move for _, move in predicted))["both"]


@pytest.mark.parametrize("encoder", ["rnn", "san", "disan-nopos"])
def test_an_encoder_that_sees_order_learns_to_detect_a_move(toy, tmp_path, encoder):
    settings = PLAN | {"steps": 150, "encoder": encoder}
    job = Fit(toy / "train", toy / "dev", settings, tmp_path / "model")
    train_detector("wrd", job, subwords=toy / "subwords")
    guessing = 100 * chance(read_instances(toy / "dev.x", toy / "dev.y"))[:, 2].mean()
    assert both(toy, tmp_path) > 5 * guessing


@pytest.fixture(scope="module")
def translator(toy):
    """A model that 'translates' the toy text into its other order."""
    pairs = list(toy_sentences(600, seed=1))
    write_tokens(toy / "source", (words for words, _ in pairs))
    write_tokens(toy / "target", ([words[i] for i in order] for words, order in pairs))
    sides, data = [toy / "subwords"] * 2, toy / "pairs"
    write_translation_examples([toy / "source", toy / "target"], sides, data)
    train_translator(*sides, Fit(data, data, PLAN | {"steps": 300}, toy / "translator"))
    return toy / "translator"


def test_a_translator_learns_and_loses_no_line(toy, translator, tmp_path):
    write_lines(tmp_path / "in", [*list(read_lines(toy / "source"))[:50], "", "owl " * 300])
    translate_file(translator, tmp_path / "in", tmp_path / "out", beam=2, length_penalty=0.6)
    *outputs, blank, long = read_tokens(tmp_path / "out")
    assert sum(a == b for a, b in zip(outputs, read_tokens(toy / "target"), strict=False)) > 35
    assert not blank
    assert long
    assert len(read_json(translator / "model.json")["vocabularies"]) == 1


def test_probing_trains_every_layers_detector_and_no_weight_of_the_encoder(
    toy, translator, tmp_path
):
    def train(steps):
        settings = PLAN | {"steps": steps, "weight_decay": 0.1, "dropout": 0.1}
        job = Fit(toy / "train", toy / "dev", settings, tmp_path / "model")
        train_detector("nmt", job, translator=translator)
        return load_file(tmp_path / "model" / "weights.safetensors")

    early, late, theirs = train(1), train(60), load_file(translator / "weights.safetensors")
    frozen = {name: x for name, x in late.items() if name.startswith("reader.")}
    assert len(frozen) > 20
    for name, weights in frozen.items():
        original = name.removeprefix("reader.").replace("embedding.", "embeddings.0.")
        assert torch.equal(weights, theirs[original])
    assert (late["detectors.insert"] != early["detectors.insert"]).any((1, 2)).tolist() == [
        True
    ] * 3

    best = both(toy, tmp_path)
    gold = np.loadtxt(toy / "dev.y", int)
    by_layer = 100 * (np.load(tmp_path / "out" / "dev.npy") == gold).all(-1).mean(-1)
    assert best == pytest.approx(by_layer.max())
    detect(tmp_path / "model", [toy / "dev"], tmp_path / "out", "last")
    assert read_json(tmp_path / "out" / "choice.json")["layer"] == 2
