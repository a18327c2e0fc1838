import itertools
from dataclasses import replace

import pytest
import torch

import wordorder
from toys import SUBJECTS, toy_checkpoint, toy_sentences
from wordorder.align.alignment import align_files
from wordorder.config.sections import Alignment
from wordorder.errors import UserError
from wordorder.util.files import read_lines, write_lines

transformers = pytest.importorskip("transformers")

from wordorder.align.aligners import pretrained  # noqa: E402
from wordorder.nn.pretrained import fetch  # noqa: E402

PAIRS = [(words, [words[i] for i in order]) for words, order in toy_sentences(12, seed=1)]


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    root = tmp_path_factory.mktemp("checkpoint")
    theirs = Alignment("pretrained", checkpoint=str(toy_checkpoint(root / "theirs")))
    fetch(theirs.checkpoint, root / "ours")
    return replace(theirs, checkpoint=str(root / "ours"))


@pytest.mark.parametrize(("layer", "read"), [(None, 1), (2, 2)])
def test_batches_give_the_links_of_one_sentence_at_a_time(settings, monkeypatch, layer, read):
    tokenizer = transformers.AutoTokenizer.from_pretrained(f"{settings.checkpoint}/text")
    model = transformers.AutoModel.from_pretrained(settings.checkpoint)

    def pieces(words):
        encoded = tokenizer(words, is_split_into_words=True, return_tensors="pt")
        states = model(**encoded, output_hidden_states=True).hidden_states[read][0]
        return states[1:-1], encoded.word_ids()[1:-1]

    expected = []
    for (source, left), (target, right) in (map(pieces, pair) for pair in PAIRS):
        both = torch.minimum((source @ target.T).softmax(0), (source @ target.T).softmax(1))
        cells = itertools.product(range(len(left)), range(len(right)))
        expected.append(sorted({(left[i], right[j]) for i, j in cells if both[i, j] > 0.001}))
    monkeypatch.setattr(pretrained, "_PAIRS_AT_ONCE", 5)
    monkeypatch.setitem(pytest.importorskip("wordorder.nn.states")._PIECES_IN_A_BATCH, "cpu", 60)
    assert all(expected)
    assert list(pretrained.align(PAIRS, replace(settings, layer=layer), 1)) == expected


def test_no_sentence_is_too_long_too_empty_or_too_special(settings):
    lines = [" ".join(SUBJECTS * 25), "", "\u200d", "owl [SEP] fox"]
    long, blank, unseen, special = wordorder.align_lines(
        lines, lines, "pretrained", checkpoint=settings.checkpoint
    )
    assert {(i, i) for i in range(150)} <= set(long)
    assert (blank, set(unseen) - {(0, 0)}) == ([], set())
    assert {(0, 0), (1, 1), (2, 2)} <= set(special)


def test_it_reads_whole_words_and_only_the_parts_that_are_wanted(settings, tmp_path):
    write_lines(tmp_path / "text", ["owl otter"])
    files = [tmp_path / "missing", tmp_path / "text"]
    for stem in None, 1:
        align_files(files, files, [None, tmp_path / f"{stem}"], replace(settings, stem=stem))
    assert list(read_lines(tmp_path / "1")) == list(read_lines(tmp_path / "None")) != [""]


def test_a_checkpoint_that_does_not_suit_is_refused(settings, tmp_path):
    for wrong, message in [
        ({"layer": 3}, "has 2 layers"),
        ({"checkpoint": str(tmp_path)}, "Cannot load the checkpoint"),
    ]:
        with pytest.raises(UserError, match=message):
            list(pretrained.align(PAIRS, replace(settings, **wrong), 1))
