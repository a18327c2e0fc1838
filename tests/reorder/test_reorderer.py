import io
import itertools
import shutil
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import wordorder
from toys import ADJECTIVES, CPU, SUBJECTS, VERBS, toy_sentences
from wordorder.cli.main import main
from wordorder.errors import UserError
from wordorder.nn.batches import pad
from wordorder.util.files import read_json, write_json

KINDS = ["pointer", "transformer"]
AWKWARD = ["<unk>", "</s>", "|||", "[x]", "@@", "a@@b", "lan@@", "ಮನೆ", "é", "éé", "oé", "x" * 99]
words = st.sampled_from(SUBJECTS + VERBS + ADJECTIVES + AWKWARD) | st.text("owlerd@é", min_size=1)


@pytest.fixture(scope="module", params=KINDS)
def untrained(request, train_toy):
    return wordorder.load(train_toy(request.param, steps=1))


def unseen():
    known = {tuple(words) for words, _ in toy_sentences(600, seed=1)}
    fresh = [(w, o) for w, o in toy_sentences(300, seed=2) if tuple(w) not in known]
    return [" ".join(w) for w, _ in fresh], [" ".join(w[i] for i in o) for w, o in fresh]


@pytest.mark.parametrize(
    ("kind", "constrained"), [("pointer", True), ("transformer", True), ("transformer", False)]
)
def test_each_reorderer_learns_a_toy_order(train_toy, kind, constrained):
    real, il = unseen()
    outputs = wordorder.load(train_toy(kind)).reorder(il, constrained=constrained)
    assert sum(a == b for a, b in zip(il, real, strict=True)) == 0
    assert sum(a == b for a, b in zip(outputs, real, strict=True)) >= 0.9 * len(real) > 100


def test_the_pointer_learns_the_way_to_il_too(train_toy):
    real, il = unseen()
    outputs = wordorder.load(train_toy("pointer", to_il=True)).reorder(real)
    assert sum(a == b for a, b in zip(outputs, il, strict=True)) >= 0.9 * len(real)


@given(sentences=st.lists(st.lists(words, max_size=9), max_size=4), beam=st.integers(1, 9))
def test_every_output_is_a_permutation(untrained, sentences, beam):
    outputs = untrained.reorder([" ".join(words) for words in sentences], beam=beam)
    assert [sorted(line.split()) for line in outputs] == [sorted(words) for words in sentences]


@torch.no_grad()
def test_a_wide_beam_finds_the_permutation_that_training_scores_best(untrained):
    sentences = [["old", "heron", "follows", "badger"], ["quiet", "quick", "otter"]]

    def loss(words, order):
        example = untrained.component.get("example")(untrained.subwords.encode_words(words), order)
        return untrained.model({field: pad([ids], CPU) for field, ids in example.items()})["loss"]

    best = [min(itertools.permutations(range(len(w))), key=lambda o: loss(w, o)) for w in sentences]
    assert untrained.orders(sentences, beam=30) == list(map(list, best))


def test_a_line_of_6000_words_is_reordered_in_parts(train_toy, caplog):
    line = [f"{SUBJECTS[n % 6]}{n}" for n in range(6000)]
    (output,) = wordorder.load(train_toy("pointer")).reorder([" ".join(line)], beam=1)
    assert sorted(output.split()) == sorted(line)
    assert "6,000 words" in caplog.text


def test_a_free_transformer_keeps_blank_lines_and_unknown_words(train_toy):
    reorderer = wordorder.load(train_toy("transformer"))
    outputs = reorderer.reorder(["", "owl ಮನೆ fox sees <unk>", "ಮನೆ"], constrained=False)
    assert outputs == ["", "owl ಮನೆ sees fox <unk>", "ಮನೆ"]


def test_a_moved_folder_works_from_the_command_line(train_toy, tmp_path, monkeypatch, capsys):
    moved = shutil.copytree(train_toy("pointer"), tmp_path / "a b")

    def reorder(text, *flags):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(text))))
        assert main(["reorder", str(moved), *flags]) == 0
        return capsys.readouterr().out

    assert (
        reorder(b"owl\xc2\xa0old fox\rsees\r\n\nfox wren hears")
        == "old owl sees fox\n\nfox hears wren\n"
    )
    assert reorder(b"owl old fox sees\n\n", "--order") == "1 0 3 2\n\n"
    assert sorted(reorder(b"Owl fox sees.\n", "--raw", "--beam", "2").split()) == [
        ".",
        "fox",
        "owl",
        "sees",
    ]


def test_faulty_folders_and_arguments_are_named(train_toy, tmp_path):
    with pytest.raises(UserError, match="not a model folder"):
        wordorder.load(tmp_path)
    folder = shutil.copytree(train_toy("pointer"), tmp_path / "model")
    with pytest.raises(UserError, match="lines as a list"):
        wordorder.load(folder).reorder("owl fox sees")
    (folder / "weights.safetensors").write_bytes(b"cut")
    with pytest.raises(UserError, match=r"weights\.safetensors"):
        wordorder.load(folder)
    write_json(folder / "model.json", read_json(folder / "model.json") | {"format": 99})
    with pytest.raises(UserError, match="format 99"):
        wordorder.load(folder)


def test_any_file_of_a_folder_that_is_cut_changed_or_missing_is_named(train_toy, tmp_path):
    folder = shutil.copytree(train_toy("pointer"), tmp_path / "model")
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert len(files) == 7
    for path in files:
        whole = path.read_bytes()
        for damaged in whole[: len(whole) // 2], b"x" + whole[1:], None:
            path.write_bytes(damaged) if damaged else path.unlink()
            with pytest.raises(UserError, match=path.name):
                wordorder.load(folder)
        path.write_bytes(whole)
