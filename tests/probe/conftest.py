import pytest
import torch

from toys import toy_sentences, toy_subwords
from wordorder.probe.examples import own_tokenizer, write_wrd_examples
from wordorder.probe.moves import sample
from wordorder.util.files import write_tokens


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """A folder with toy text, its subwords, and WRD instances and examples for train and dev."""
    torch.set_num_threads(1)
    root = tmp_path_factory.mktemp("probe")
    tokenizer = own_tokenizer(toy_subwords(root), "word")
    for seed, (name, count) in enumerate({"train": 3000, "dev": 200}.items()):
        sentences = [["a", *words, "."] for words, _ in toy_sentences(200, seed)]
        write_tokens(root / f"{name}.txt", sentences)
        x, y = root / f"{name}.x", root / f"{name}.y"
        sample(sentences.__iter__, name, x, y, count=count, max_tokens=80, seed=seed)
        write_wrd_examples(x, y, tokenizer, root / name)
    return root
