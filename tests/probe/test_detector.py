from dataclasses import asdict, replace
from string import ascii_lowercase

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import wordorder
from runs import RELEASED
from toys import CPU, fit_job, shape, toy_sentences
from wordorder.components import ENCODERS
from wordorder.config.models import Decoding
from wordorder.nn.batches import load_batch
from wordorder.nn.dataset import Examples
from wordorder.nn.folder import Card, publish
from wordorder.probe.code_length import write_code_length
from wordorder.probe.detector import Detectors, OwnReader, Probe
from wordorder.probe.moves import read_instances
from wordorder.probe.summary import accuracy, chance
from wordorder.probe.training import train_detector
from wordorder.text.profile import Profile
from wordorder.translation.examples import write_translation_examples
from wordorder.translation.training import train_translator
from wordorder.util.files import (
    read_json,
    read_lines,
    read_table,
    read_tokens,
    write_json,
    write_lines,
    write_tokens,
)

PLAN = {"batch_size": 400, "learning_rate": 0.01, "clip": 1}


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


@pytest.mark.parametrize("encoder", ENCODERS.built_in)
def test_neither_the_batch_nor_the_gold_labels_change_a_prediction(toy, encoder):
    torch.manual_seed(0)
    reader = OwnReader(shape(encoder=encoder, dropout=0.5), 200)
    probe = Probe(reader, True, 0.0, causal="causal" in encoder).train()
    examples = Examples(toy / "dev")
    short, long = examples.sizes.argmin(), examples.sizes.argmax()
    batch = load_batch(examples, np.array([short]), CPU)
    alone = probe.locate({"source": batch["source"], "starts": batch["starts"]})
    together = probe.locate(load_batch(examples, np.array([long, short]), CPU))
    torch.testing.assert_close(together[:, :, 1:, : alone.size(-1)], alone, atol=1e-4, rtol=1e-4)


def published(network, folder, card, facts):
    write_json(profile := folder.with_name("profile"), vars(Profile([], 0, ascii_lowercase)))
    publish(folder, asdict(card) | facts, {".": network, "language.json": profile})


def detector(folder, layer="best", unit="word"):
    facts = {"unit": unit, "layer": layer}
    published(folder / "model", folder / "published", Card("", "en", None), facts)
    return wordorder.load(folder / "published")


def both(toy, folder):
    detector(folder).predict({"dev": toy / "dev.x"}, folder / "out")
    predicted = read_instances(toy / "dev.x", folder / "out" / "dev.y", gold=False)
    gold = read_instances(toy / "dev.x", toy / "dev.y")
    return accuracy(gold, (move for _, move in predicted))["both"]


@pytest.mark.parametrize("encoder", ["rnn", "san", "disan-nopos"])
def test_an_encoder_that_sees_order_learns_to_detect_a_move(toy, tmp_path, encoder):
    job = fit_job(toy / "train", toy / "dev", tmp_path / "model", **PLAN, steps=150)
    train_detector("wrd", shape(width=32, encoder=encoder), 0, job, toy / "subwords")
    guessing = 100 * chance(read_instances(toy / "dev.x", toy / "dev.y"))[:, 2].mean()
    assert both(toy, tmp_path) > 5 * guessing


@pytest.fixture(scope="module")
def translator(toy):
    """A model that 'translates' the toy text into its other order."""
    pairs = list(toy_sentences(600, seed=1))
    write_tokens(toy / "source", (words for words, _ in pairs))
    write_tokens(toy / "target", ([words[i] for i in order] for words, order in pairs))
    sides, data = [toy / "subwords"] * 2, toy / "pairs"
    write_translation_examples(toy / "source", toy / "target", sides, data)
    job = fit_job(data, data, toy / "translator", **PLAN, steps=300)
    train_translator(shape(width=32), *sides, job)
    return toy / "translator"


def test_a_translator_learns_and_loses_no_line(toy, translator, tmp_path):
    published(translator, tmp_path / "model", Card("", "en", "en", Decoding(beam=2)), {})
    lines = [*list(read_lines(toy / "source"))[:50], "", "owl " * 300]
    *outputs, blank, long = wordorder.load(tmp_path / "model").translate(lines, detokenize=False)
    assert sum(a == b for a, b in zip(outputs, read_lines(toy / "target"), strict=False)) > 35
    assert not blank
    assert long
    assert len(read_json(translator / "model.json")["vocabularies"]) == 1


def test_probing_trains_every_layers_detector_and_no_weight_of_the_encoder(
    toy, translator, tmp_path
):
    def train(steps):
        settings = PLAN | {"steps": steps, "weight_decay": 0.1}
        job = fit_job(toy / "train", toy / "dev", tmp_path / "model", **settings)
        train_detector("nmt", None, 0.1, job, translator=translator)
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
    detector(tmp_path, "last").predict({"dev": toy / "dev.x"}, tmp_path / "out")
    assert read_json(tmp_path / "out" / "choice.json")["layer"] == 2


def test_a_trained_encoder_gives_a_shorter_code_and_surer_guesses(toy, tmp_path, caplog):
    config, compression, confidence = shape(width=32, encoder="rnn"), {}, {}
    for condition in "wrd", "untrained":
        folder = tmp_path / condition
        job = fit_job(toy / "train", toy / "dev", folder / "model", **PLAN, steps=150)
        train_detector(condition, config, 0, job, toy / "subwords")
        model, bits = detector(folder), folder / "bits.npy"
        plan = replace(job.plan, steps=40)
        write_code_length(model.folder, job.train, job.dev, toy / "train.x", plan, bits)
        uniform, paid, count = np.load(bits).sum(0)
        assert count == 3000
        compression[condition] = uniform / paid
        guesses = model.guesses(list(read_tokens(toy / "dev.x")))
        confidence[condition] = np.mean([guess.confidence for guess in guesses])
    assert compression["wrd"] > 1.5 * compression["untrained"] > 1.2
    assert 1 > confidence["wrd"] > 2 * confidence["untrained"] > 0

    first, second = ["owl"] * 250, next(read_tokens(toy / "dev.x"))
    whole, blank, part = model.guesses([first + second, [], second])
    assert (whole.move, blank) == (tuple(250 + place for place in part.move), None)
    assert "handled in parts of 250" in caplog.text


def test_each_layer_has_the_weights_of_its_own_best_step(toy, tmp_path):
    settings = PLAN | {"steps": 24, "validate_every": 2, "learning_rate": 0.1}
    job = fit_job(toy / "train", toy / "dev", tmp_path / "model", **settings)
    train_detector("untrained", shape(), 0, job, toy / "subwords")
    detector(tmp_path, "last").predict({"dev": toy / "dev.x"}, tmp_path / "out")
    history = read_table(tmp_path / "model" / "training.tsv")
    curves = np.array([[float(row[f"dev_accuracy_{n}"]) for row in history] for n in range(3)])
    steps = (2 * (curves.argmax(1) + 1)).tolist()
    assert len(set(steps)) > 1
    assert read_json(tmp_path / "model" / "model.json")["best_steps"] == steps
    assert read_json(tmp_path / "out" / "choice.json")["best_steps"] == steps
    right = np.load(tmp_path / "out" / "dev.npy") == np.loadtxt(toy / "dev.y", int)
    assert right.all(-1).mean(-1) == pytest.approx(curves.max(1))


@pytest.mark.parametrize("condition", ["wrd", "nmt", "untrained"])
def test_a_released_detector_has_one_step_for_all_its_layers(condition):
    old = RELEASED / "models/probing/en-kn/en/disan" / condition / "seed1"
    assert set(wordorder.load(old).steps) == {read_json(old / "model.json")["best_step"]}


@pytest.mark.parametrize("encoder", ENCODERS.built_in)
def test_every_encoder_trains_and_decodes_in_a_translator_and_is_probed(toy, tmp_path, encoder):
    lines = ["owl sees fox", "red fox hears old wren", "heron greets otter", "fox sees owl"]
    write_lines(tmp_path / "text", lines)
    sides, data = [toy / "subwords"] * 2, tmp_path / "pairs"
    write_translation_examples(tmp_path / "text", tmp_path / "text", sides, data)
    settings = PLAN | {"steps": 40, "learning_rate": 0.03}
    job = fit_job(data, data, tmp_path / "nmt", **settings)
    train_translator(shape(layers=1, width=32, encoder=encoder), *sides, job)
    published(job.folder, tmp_path / "ready", Card("", "en", "en", Decoding(beam=2)), {})
    outputs = wordorder.load(tmp_path / "ready").translate(lines, detokenize=False)
    assert outputs[1:3] == lines[1:3]
    # The first line is the last one backwards, which two encoders cannot see.
    assert (outputs == lines) == (encoder not in ("san-nopos", "san-alibi"))
    probing = fit_job(toy / "dev", toy / "dev", tmp_path / "model", **PLAN, steps=1)
    train_detector("nmt", None, 0, probing, translator=job.folder)
    assert detector(tmp_path).probe.causal == ("causal" in encoder)


@pytest.mark.parametrize("unit", ["word", "piece"])
def test_positions_count_the_lines_own_tokens_whatever_the_unit(toy, tmp_path, unit):
    job = fit_job(toy / "dev", toy / "dev", tmp_path / "model", **PLAN, steps=1)
    train_detector("wrd", shape(), 0, job, toy / "subwords")
    model, lines = (
        detector(tmp_path, unit=unit),
        ["Badgerotterheron followsquiet.", "", "owlowlowl"],
    )
    first, blank, single = model.detect(lines)
    assert len(model.pipeline.bpe.encode(model.words(lines)[0])) > 5
    assert max(first) < 3
    assert (blank, single) == (None, (0, 0))
    assert model.detect([""]) == [None]
