import itertools
import random
from dataclasses import replace

import pytest
import torch
import transformers

import wordorder
from toys import ADJECTIVES, SUBJECTS, VERBS, toy_checkpoint, toy_sentences
from wordorder.align import aligner
from wordorder.align.corpus import Bitext, align_shard, align_splits
from wordorder.align.links import format_links
from wordorder.cli.main import main
from wordorder.config.sections import Alignment
from wordorder.errors import UserError
from wordorder.nn.int8 import Int8Linear
from wordorder.util.files import read_lines, write_lines
from wordorder.util.parallel import chunked_by_size

SENTENCES = list(toy_sentences(150, seed=1))
SOURCES = [" ".join(words) for words, _ in SENTENCES]
TARGETS = [" ".join(words[i] for i in order) for words, order in SENTENCES]
GOLD = [[(i, j) for j, i in enumerate(order)] for _, order in SENTENCES]


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    return str(toy_checkpoint(tmp_path_factory.mktemp("checkpoint")))


@pytest.mark.parametrize(("layer", "read"), [(None, 1), (2, 2)])
def test_batches_give_the_links_of_one_sentence_at_a_time(checkpoint, layer, read):
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint)
    model = transformers.AutoModel.from_pretrained(checkpoint)

    def pieces(line):
        encoded = tokenizer(line.split(), is_split_into_words=True, return_tensors="pt")
        states = model(**encoded, output_hidden_states=True).hidden_states[read][0]
        return states[1:-1], encoded.word_ids()[1:-1]

    expected = []
    for pair in zip(SOURCES[:12], TARGETS, strict=False):
        (source, left), (target, right) = map(pieces, pair)
        both = torch.minimum((source @ target.T).softmax(0), (source @ target.T).softmax(1))
        cells = itertools.product(range(len(left)), range(len(right)))
        expected.append(sorted({(left[i], right[j]) for i, j in cells if both[i, j] > 0.01}))
    options = {"checkpoint": checkpoint, "layer": layer, "threshold": 0.01, "precision": "fp32"}
    assert all(expected)
    assert wordorder.align_lines(SOURCES[:12], TARGETS[:12], **options) == expected


def test_no_sentence_is_too_long_too_empty_or_too_special(checkpoint):
    lines = [" ".join(SUBJECTS * 25), "", "\u200d", "owl [SEP] fox"]
    long, blank, unseen, special = wordorder.align_lines(lines, lines, checkpoint=checkpoint)
    assert {(i, i) for i in range(150)} <= set(long)
    assert (blank, set(unseen) - {(0, 0)}) == ([], set())
    assert {(0, 0), (1, 1), (2, 2)} <= set(special)


def test_a_line_of_5000_tokens_is_linked_and_a_longer_one_refused(checkpoint):
    rng = random.Random(0)
    line = " ".join(word for _ in range(500) for word in [*rng.choices(SUBJECTS, k=9), "."])
    (links,) = wordorder.align_lines([line], [line], checkpoint=checkpoint)
    assert {(i, i) for i in range(5000)} <= set(links)
    with pytest.raises(UserError, match="sources, line 2 has 5,001 tokens"):
        wordorder.align_lines(["a", f"{line} a"], ["a", "a"], checkpoint=checkpoint)


def test_int8_is_near_fp32_and_ignores_the_rest_of_the_batch():
    torch.manual_seed(0)
    linear, x = torch.nn.Linear(64, 32), torch.randn(3, 5, 64)
    x[0] *= 1000
    with torch.no_grad():
        quantised, exact = Int8Linear(linear), linear(x)
        assert ((quantised(x) - exact).norm(dim=2) / exact.norm(dim=2)).max() < 0.05
        assert torch.equal(quantised(x)[1:], quantised(x[1:]))


@pytest.mark.parametrize(
    ("wrong", "message"),
    [({"layer": 3}, "has 2 layers"), ({"checkpoint": "."}, "Cannot load the checkpoint")],
)
def test_a_checkpoint_that_does_not_suit_is_refused(checkpoint, wrong, message):
    with pytest.raises(UserError, match=message):
        wordorder.load_aligner(**{"checkpoint": checkpoint} | wrong)


def test_shards_a_command_and_python_give_the_same_links(checkpoint, tmp_path, monkeypatch, capsys):
    def small_blocks(rows, settings):
        return chunked_by_size(rows, len, 40)

    for module in "aligner", "corpus":
        monkeypatch.setattr(f"wordorder.align.{module}.blocks", small_blocks)
    files = [tmp_path / "source", tmp_path / "target"]
    write_lines(files[0], SOURCES)
    write_lines(files[1], TARGETS)
    text = Bitext(files[:1], files[1:])
    settings = Alignment(model="pretrained", checkpoint=checkpoint)
    shards = [tmp_path / f"shard{number}" for number in range(3)]

    def in_shards():
        for number, shard in enumerate(shards):
            own = replace(settings, shards=3)
            align_shard(text, own, None, ["en", "de"], number, tmp_path / "cache", shard)
        align_splits(text, [tmp_path / "links"], settings, workers=1, shards=shards)
        return list(read_lines(tmp_path / "links"))

    expected = in_shards()
    assert main(["align", *map(str, files), "--checkpoint", checkpoint]) == 0
    assert capsys.readouterr().out.splitlines() == expected
    loaded = wordorder.load_aligner(checkpoint=checkpoint)
    assert [format_links(loaded.align(*pair).links) for pair in text] == expected

    # What a killed job had finished is not linked again.
    next((tmp_path / "cache").iterdir()).unlink()
    linked, checked = [], aligner.Aligner._checked
    monkeypatch.setattr(aligner.Aligner, "_checked", lambda *a: linked.append(1) or checked(*a))
    assert in_shards() == expected
    assert 0 < len(linked) <= 20


@pytest.mark.parametrize(
    ("pairs", "options", "chosen"),
    [
        (3, {}, "pretrained"),
        (20_000, {}, "pretrained"),
        (20_001, {}, "eflomal"),
        (20_001, {"threshold": 0.5}, "pretrained"),
        (3, {"stem": 4}, "eflomal"),
    ],
)
def test_the_default_is_the_best_aligner_that_is_quick_enough(pairs, options, chosen, caplog):
    from wordorder.api.aligning import aligner_settings

    assert aligner_settings(None, pairs, **options).model == chosen
    assert f"with {chosen}" in caplog.text
    assert ("too little text" in caplog.text) == ("stem" in options)


@pytest.fixture
def gold(tmp_path, monkeypatch):
    """A language in which each word is written as another, so that alike words are not linked."""
    monkeypatch.chdir(tmp_path)
    words = [*SUBJECTS, *VERBS, *ADJECTIVES]
    cipher = dict(zip(words, words[3:] + words[:3], strict=True))
    targets = [" ".join(map(cipher.get, line.split())) for line in TARGETS]
    write_lines("src", SOURCES[:100])
    write_lines("tgt", targets[:100])
    write_lines("links", (format_links((i + 1, j + 1) for i, j in each) for each in GOLD[:100]))
    return targets


def test_training_learns_what_the_encoder_does_not_know(checkpoint, gold, capsys):
    command = ["train-aligner", "src", "tgt", "links", "--output", "mine"]
    assert main([*command, "--checkpoint", checkpoint]) == 1
    assert "--one-based" in capsys.readouterr().err
    assert main([*command, "--checkpoint", checkpoint, "--one-based"]) == 0
    assert "AER on 20 held-out pairs" in capsys.readouterr().out

    def error_rate(**options):
        links = wordorder.align_lines(SOURCES[100:], gold[100:], **options)
        return wordorder.aer(GOLD[100:], links)["aer"]

    assert error_rate(checkpoint=checkpoint) > 50
    assert error_rate(model="mine") < 15
    assert error_rate(model=wordorder.load("mine")) == error_rate(model="mine")
    rows = wordorder.analyse(SOURCES, gold, tokenized=True, model="mine", resamples=1)
    assert "the head of mine" in rows[0]["signature"]
    assert main([*command, "--one-based"]) == 1
    assert "mine exists already" in capsys.readouterr().err


def test_training_that_does_not_help_says_so_and_changes_nothing(checkpoint, gold, capsys):
    write_lines(
        "links",
        map(format_links, wordorder.align_lines(*[SOURCES[:100]] * 2, checkpoint=checkpoint)),
    )
    main(["train-aligner", "src", "src", "links", "--output", "mine", "--checkpoint", checkpoint])
    assert "Training did not help" in capsys.readouterr().out
    before = wordorder.align_lines(SOURCES, gold, checkpoint=checkpoint)
    assert wordorder.align_lines(SOURCES, gold, "mine") == before
