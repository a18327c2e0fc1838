import pytest
import torch

from toys import fit_job, shape, toy_sentences, toy_subwords
from wordorder.components import REORDERERS
from wordorder.reorder.examples import write_reordering_examples
from wordorder.reorder.training import train_reorderer
from wordorder.util.files import write_tokens

STEPS = {"pointer": 80, "pairwise": 80, "transformer": 400}


@pytest.fixture(scope="session")
def train_toy(tmp_path_factory):
    """Train a reorderer on the toy order, once for each set of arguments, and give its folder."""
    torch.set_num_threads(1)
    root = tmp_path_factory.mktemp("toy")
    subwords = toy_subwords(root)
    texts, orders = zip(*toy_sentences(600, seed=1), strict=True)
    write_tokens(root / "train", texts)
    write_tokens(root / "order", (map(str, order) for order in orders))

    def train(kind, steps=None, to_il=False):
        folder = root / f"{kind}-{steps}-{to_il}"
        if not folder.exists():
            reorderer = REORDERERS.find(kind)
            data = root / "examples"
            write_reordering_examples(
                root / "train", root / "order", subwords, data, reorderer=reorderer, to_il=to_il
            )
            plan = {
                "steps": steps or STEPS[kind],
                "batch_size": 300,
                "learning_rate": 0.01,
                "clip": 1,
            }
            train_reorderer(
                reorderer, shape(width=32), subwords, fit_job(data, data, folder, **plan)
            )
        return folder

    return train
