"""Small networks and texts that several tests share."""

import random
import re
import string
from functools import partial
from pathlib import Path

import torch

from wordorder.align.links import parse_links
from wordorder.config.models import Architecture
from wordorder.config.sections import Language
from wordorder.nn.batches import Training
from wordorder.nn.dataset import write_examples
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.train.fitting import Fit, train_on
from wordorder.text.bpe import learn_codes
from wordorder.text.subwords import save_subwords
from wordorder.util.files import write_lines, write_tokens

SHAPE = {"layers": 2, "width": 16, "feed_forward": 32, "heads": 4}
CPU = torch.device("cpu")

SUBJECTS = ["owl", "fox", "heron", "badger", "otter", "wren"]
VERBS = ["sees", "hears", "follows", "greets"]
ADJECTIVES = ["red", "old", "quiet", "quick"]


def shape(**changes):
    return Architecture(**SHAPE | changes)


def plan(**settings):
    return Training(**{"validate_every": 1000, "seed": 1} | settings)


def fit_job(train, dev, folder, **settings):
    return Fit(train, dev, plan(**settings), folder, folder.with_name(f"{folder.name} checkpoints"))


def train_each(jobs, folder, device):
    build = partial(Seq2Seq, shape(layers=1), [12])
    return [train_on(build, job, folder / str(n), device)[1] for n, job in enumerate(jobs)]


def write_documented_components(folder):
    """Save the examples of docs/components.md, each under the name on its first line."""
    page = (Path(__file__).parent.parent / "docs" / "components.md").read_text(encoding="utf-8")
    for code, name in re.findall(r"```python\n(# (\w+\.py)\n.*?)```", page, re.S):
        (folder / name).write_text(code, encoding="utf-8")


def toy_sentences(count, seed):
    """Yield (words, order): subject-verb-object text, and its order with the verb last and
    adjectives after their nouns."""
    rng = random.Random(seed)
    for _ in range(count):
        subject, thing = (
            [*rng.sample(ADJECTIVES, rng.randint(0, 1)), rng.choice(SUBJECTS)] for _ in range(2)
        )
        words = [*subject, rng.choice(VERBS), *thing]
        verb = len(subject)
        yield words, [*reversed(range(verb)), *range(len(words) - 1, verb, -1), verb]


def paragraphs(sources, targets, links, size):
    """Join so many linked sentences into each line."""
    joined = []
    for first in range(0, len(links), size):
        ours, theirs, found = [], [], []
        for n in range(first, min(first + size, len(links))):
            found += [(len(ours) + i, len(theirs) + j) for i, j in parse_links(links[n])]
            ours, theirs = ours + sources[n].split(), theirs + targets[n].split()
        joined.append((" ".join(ours), " ".join(theirs), found))
    return list(zip(*joined, strict=True))


def toy_subwords(folder, merges=45):
    """Write a subword folder for the toy text, in which some words have several pieces."""
    write_tokens(folder / "text", (words for words, _ in toy_sentences(300, seed=0)))
    write_lines(folder / "truecaser", ["owl (1/1)"])
    learn_codes([folder / "text"], merges, folder / "codes")
    language = Language(code="en", repair=True)
    save_subwords(
        folder / "subwords", language, folder / "truecaser", folder / "codes", [folder / "text"]
    )
    return folder / "subwords"


def write_copies(folder, seed=0, count=40):
    rng = random.Random(seed)
    rows = [[rng.randint(4, 11) for _ in range(rng.randint(1, 6))] for _ in range(count)]
    write_examples(folder, lambda row: {"source": row, "target": row}, rows)
    return folder


def toy_checkpoint(folder):
    """Save a small BERT with random weights, whose pieces are letters and a few words."""
    import transformers

    letters = [*string.ascii_lowercase, "."]
    specials = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = [*specials, *SUBJECTS, *letters, *(f"##{letter}" for letter in letters)]
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
        pad_token_id=1,
    )
    torch.manual_seed(5)
    transformers.BertModel(config).save_pretrained(folder)
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return folder


def toy_language_model(folder, steps=150):
    """Save a small GPT-2 that has learnt the toy text, in which words have several pieces."""
    import tokenizers
    import transformers

    lines = [" ".join(words).capitalize() + "\n" for words, _ in toy_sentences(400, seed=0)]
    core = tokenizers.ByteLevelBPETokenizer()
    core.train_from_iterator(lines, 330, show_progress=False, special_tokens=["<s>"])
    marks = {"bos_token": "<s>", "eos_token": "<s>", "pad_token": "<s>"}
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core._tokenizer, **marks)
    torch.manual_seed(0)
    config = transformers.GPT2Config(vocab_size=len(tokenizer), n_embd=32, n_layer=2, n_head=2)
    model = transformers.GPT2LMHeadModel(config)
    ids = tokenizer([f"<s>{line}" for line in lines], padding=True, return_tensors="pt").input_ids
    optimiser = torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(steps):
        batch = ids[torch.randint(len(ids), (16,))]
        model(batch, labels=batch).loss.backward()
        optimiser.step(), optimiser.zero_grad()
    model.save_pretrained(folder), tokenizer.save_pretrained(folder)
    return folder


def treebank(count):
    """CoNLL-U lines for `the ownerN sees the fox`. Only the first sentence has an adverb."""
    lines = []
    for n in range(count):
        words = [("the", 2, "det"), (f"owner{n}", 3, "nsubj:x"), ("sees", 0, "root")]
        words += [("the", 5, "det"), ("fox", 3, "obj"), *[("now", 3, "advmod")] * (n == 0)]
        lines += [f"{i}\t{w}\t_\t_\t_\t_\t{h}\t{r}\t_\t_" for i, (w, h, r) in enumerate(words, 1)]
        lines.append("")
    return lines


def verb_last(count, moved, words=("der", "Herr", "sieht", "den", "Fuchs")):
    """Translations of `treebank` and their links. The first `moved` have their verb last."""
    orders = [[0, 1, 3, 4, 2] if n < moved else range(5) for n in range(count)]
    return (
        [" ".join(words[i] + str(n) * (i == 1) for i in own) for n, own in enumerate(orders)],
        [" ".join(f"{i}-{j}" for j, i in enumerate(order)) for order in orders],
    )
