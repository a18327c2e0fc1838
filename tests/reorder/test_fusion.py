import itertools
import shutil

import pytest
import torch
import transformers
from hypothesis import example, given, settings
from hypothesis import strategies as st

import wordorder
from toys import CPU, toy_checkpoint, toy_language_model, toy_sentences
from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.lm.causal import CausalModel
from wordorder.lm.kneser_ney import estimate
from wordorder.lm.ngram import pack_language_model
from wordorder.nn.beam import State
from wordorder.nn.folder import Card, read_description
from wordorder.nn.pretrained import pin
from wordorder.reorder.prediction import write_lm_folder
from wordorder.text.profile import Profile
from wordorder.util.files import write_json, write_tokens

FRESH = list(toy_sentences(60, seed=5))
TEXT = [words for words, _ in FRESH]
IL = [[words[i] for i in order] for words, order in FRESH]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("lm")
    write_tokens(root / "text", (words for words, _ in toy_sentences(300, seed=0)))
    estimate([root / "text"], root / "arpa", order=5, lmplz=None)
    pack_language_model(root / "arpa", root / "ngrams")
    pin(str(toy_language_model(root / "gpt")), root / "causal")
    write_json(root / "profile", vars(Profile.learn(TEXT)))
    write_tokens(root / "il", IL), write_tokens(root / "reference", TEXT)
    return root


@pytest.fixture(scope="module")
def system(root, train_toy):
    """Give the folder of a barely trained reorderer, or of none, with a language model."""

    def make(kind, lm):
        folder, base = root / f"{kind}+{lm}", train_toy(kind or "pointer", steps=2)
        if not folder.exists():
            files = root / lm, base / "text", root / "profile", kind and base
            write_lm_folder(*files, root / "il", root / "reference", Card("", "en", "en"), folder)
        return folder

    return make


def grammatical(sentences):
    """The language model cannot know who did what, but it knows each word's kind."""
    shapes = {tuple(map(kind, words)) for words in TEXT}
    return sum(tuple(map(kind, words)) in shapes for words in sentences) / len(sentences)


def kind(word):
    return "verb" if word.endswith("s") else word in ("red", "old", "quiet", "quick")


@pytest.mark.parametrize("lm", ["ngrams", "causal"])
@pytest.mark.parametrize("network", [None, "pointer", "pairwise", "transformer"])
def test_a_language_model_mends_a_reorderer_that_has_learnt_nothing(system, train_toy, network, lm):
    assert grammatical(wordorder.load(system(network, lm)).reorder_words(IL)) > 0.6
    assert read_description(system(network, lm))["lm"]["weight"] > 0
    if network:
        alone = wordorder.load(train_toy(network, steps=2))
        assert grammatical(alone.reorder_words(IL)) < 0.5
        lines = list(map(" ".join, IL))
        unweighted = wordorder.reorder_lines(system(network, lm), lines, lm_weight=0)
        assert unweighted == alone.reorder(lines, beam=8)


WORDS = st.sampled_from(
    ["owl", "owl", "sees", ".", "(", "'s", "zebu", "ಮನೆ", "<s>", "\u200d", "x" * 99]
)


@pytest.mark.parametrize("lm", ["ngrams", "causal"])
@pytest.mark.parametrize("network", [None, "pointer", "pairwise"])
@settings(max_examples=12)
@given(st.lists(st.lists(WORDS, max_size=9), max_size=4))
@example([["owl"], ["zebu", "owl"] * 500])
def test_every_output_is_a_permutation(system, network, lm, sentences):
    orders = wordorder.load(system(network, lm)).orders(sentences, beam=2)
    assert list(map(sorted, orders)) == [list(range(len(words))) for words in sentences]


@torch.no_grad()
def test_the_cache_gives_each_order_the_checkpoints_own_probability_less_a_constant(root):
    lm = CausalModel(str(root / "gpt"), Language(code="en", repair=True), CPU)
    model = transformers.AutoModelForCausalLM.from_pretrained(root / "gpt")
    tokenizer = transformers.AutoTokenizer.from_pretrained(root / "gpt")
    words, gaps = ["owl", "quiz", "sees", ","], []
    assert len(tokenizer.tokenize(" quiz")) > 1
    for order in itertools.permutations(range(3)):
        state, total, free = State(), 0, torch.ones(1, 1, 4, dtype=torch.bool)
        gains = lm.gains([words], state, CPU)
        for previous, word in itertools.pairwise([-1, *order, 3, 4]):
            total += gains(torch.tensor([[previous]]), free, state)[0, 0, word]
        text = " ".join(words[i] for i in order).capitalize() + ","
        ids = tokenizer(f"<s>{text}", return_tensors="pt").input_ids
        scores = model(ids).logits[0].log_softmax(-1)
        end = scores[-1, tokenizer("<s>\n").input_ids].logsumexp(0)
        gaps.append(float(scores[:-1].gather(1, ids[0, 1:, None]).sum() + end - total))
    assert gaps == pytest.approx([gaps[0]] * 6, abs=1e-3)


def test_a_checkpoint_alone_needs_no_folder_and_a_batch_changes_nothing(root):
    lines = list(map(" ".join, IL[:20]))
    together = wordorder.reorder_lines(None, lines, lm=root / "gpt")
    assert grammatical(list(map(str.split, together))) > 0.6
    assert together[:3] == [
        wordorder.reorder_lines(None, [x], lm=root / "gpt")[0] for x in lines[:3]
    ]


def test_what_cannot_serve_is_refused(root, train_toy, tmp_path):
    for folder, options, message in [
        (None, {}, "Name a model's folder"),
        (train_toy("pointer", steps=2), {"lm_weight": 1}, "A weight needs a language model"),
        (None, {"lm": root / "gpt", "lm_weight": float("nan")}, "from 0 to 100"),
        (None, {"lm": toy_checkpoint(tmp_path / "bert")}, "weights of a BertLMHeadModel"),
        (None, {"lm": root / "gpt", "device": "gpu"}, "no device 'gpu'"),
        (None, {"lm": root / "gpt", "device": "cuda:7"}, "torch finds 0 GPUs"),
    ]:
        with pytest.raises(UserError, match=message):
            wordorder.reorder_lines(folder, ["a b"], **options)


def test_a_folder_says_if_its_checkpoint_is_gone(root, system, tmp_path):
    folder = system(None, "causal")
    shutil.move(root / "gpt", tmp_path / "gpt")
    try:
        with pytest.raises(UserError, match=r"needs the checkpoint in .*gpt, which is gone"):
            wordorder.load(folder)
    finally:
        shutil.move(tmp_path / "gpt", root / "gpt")
