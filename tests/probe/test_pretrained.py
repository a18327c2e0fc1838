import shutil

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from toys import CPU, fit_job, toy_checkpoint
from wordorder.errors import UserError
from wordorder.nn.batches import load_batch
from wordorder.nn.dataset import Examples
from wordorder.probe.detection import load_detector
from wordorder.probe.examples import encode, write_wrd_examples
from wordorder.probe.training import train_detector
from wordorder.util.files import read_json

transformers = pytest.importorskip("transformers")
pretrained = pytest.importorskip("wordorder.probe.pretrained")
loader = pytest.importorskip("wordorder.nn.pretrained")


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    root = tmp_path_factory.mktemp("hf")
    loader.fetch(str(toy_checkpoint(root / "theirs")), root / "ours")
    return root / "ours"


def test_the_encoder_reads_what_its_own_tokenizer_would_give(checkpoint):
    words = ["the", "owl", "sees", "herons"]
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint / "text")
    theirs = tokenizer(words, is_split_into_words=True)
    ours = encode(words, pretrained.pretrained_tokenizer(checkpoint / "text"))
    assert [number - 1 for number in ours["source"]] == theirs["input_ids"]
    assert ours["starts"] == [theirs.word_ids().index(word) for word in range(4)]

    model = transformers.AutoModel.from_pretrained(checkpoint).eval()
    expected = model(torch.tensor([theirs["input_ids"]])).last_hidden_state
    reader = pretrained.PretrainedReader(checkpoint)
    states = reader(torch.tensor([[*ours["source"], 0, 0]]))
    assert len(states) == 3
    torch.testing.assert_close(states[-1][:, :-2], expected, atol=1e-3, rtol=1e-3)


def test_every_word_keeps_a_state_however_odd_or_long(checkpoint):
    tokenizer = pretrained.pretrained_tokenizer(checkpoint / "text")
    numbered = encode(["\u200c", "[SEP]", "x" * 90, "y" * 90], tokenizer)
    assert len(set(numbered["starts"])) == 4
    assert len(numbered["source"]) <= 64
    assert numbered["source"].count(tokenizer.frame([]).after[0]) == 1
    with pytest.raises(UserError, match="100 tokens"):
        encode(["a"] * 100, tokenizer)


@pytest.mark.parametrize("condition", ["pretrained", "untrained"])
def test_only_the_twin_has_other_weights_than_the_checkpoint(toy, checkpoint, tmp_path, condition):
    data = tmp_path / "dev"
    write_wrd_examples(
        toy / "dev.x", toy / "dev.y", pretrained.pretrained_tokenizer(checkpoint / "text"), data
    )
    settings = {"steps": 5, "batch_size": 300, "learning_rate": 0.01}
    train_detector(
        condition,
        None,
        0,
        fit_job(data, data, tmp_path / "model", **settings),
        checkpoint=checkpoint,
    )
    probe = load_detector(tmp_path / "model", CPU).probe
    ours = probe.reader.model.state_dict()
    theirs = transformers.AutoModel.from_pretrained(checkpoint).state_dict()
    assert all(torch.equal(ours[name], theirs[name]) for name in theirs) == (
        condition != "untrained"
    )
    assert probe.locate(load_batch(Examples(data), np.arange(4), CPU)).shape[:3] == (2, 3, 4)
    saved = load_file(tmp_path / "model" / "weights.safetensors")
    assert {name.partition(".")[0] for name in saved} == {"detectors"}

    # Another seed stands for a torch whose generator has changed.
    description = read_json(tmp_path / "model" / "model.json")
    description["training"]["seed"] += 1
    again = load_detector(tmp_path / "model", CPU, description).probe.reader.model.state_dict()
    assert all(torch.equal(ours[name], again[name]) for name in ours)
    if condition == "untrained":
        shutil.rmtree(tmp_path / "model" / "random-encoder")
        drawn = sum(float(p.detach().flatten()[:16].sum()) for p in probe.reader.parameters())
        description |= {"encoder_fingerprint": drawn, "drawn_with": "torch==2.11"}
        with pytest.raises(UserError, match=r"other random weights.*torch=="):
            load_detector(tmp_path / "model", CPU, description)
        description["training"]["seed"] -= 1
        assert load_detector(tmp_path / "model", CPU, description).probe.layers == probe.layers


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"Cannot load the checkpoint.*Give a model"):
        loader.fetch(str(tmp_path), tmp_path / "copy")
