import copy
import subprocess
import sys

import torch

from runs import ROOT
from wordorder.nn.train.updates import BETAS, EPSILON, AdamW, Muon


def test_it_goes_on_from_the_state_of_torchs_class_to_the_same_weights():
    torch.manual_seed(0)
    model, inputs = (
        torch.nn.Sequential(torch.nn.Linear(4, 4), torch.nn.Linear(4, 1)),
        torch.randn(9, 4),
    )
    groups = [
        {"params": [layer.weight for layer in model]},
        {"params": [layer.bias for layer in model], "weight_decay": 0},
    ]
    theirs = torch.optim.AdamW(groups, 0.1, BETAS, EPSILON, weight_decay=0.3, fused=True)

    def descend(model, step):
        for _ in range(3):
            model.zero_grad()
            model(inputs).square().sum().backward()
            step()
        return torch.nn.utils.parameters_to_vector(model.parameters())

    descend(model, theirs.step)
    twin = copy.deepcopy(model)
    ours = AdamW(twin.parameters(), weight_decay=0.3)
    ours.load_state_dict(theirs.state_dict())
    assert torch.equal(descend(twin, lambda: ours.step(0.1)), descend(model, theirs.step))


def test_a_training_on_a_cpu_does_not_import_the_compiler(tmp_path):
    script = f"""
import sys, pathlib, toys
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.train.fitting import fit
folder = pathlib.Path({str(tmp_path)!r})
data = toys.write_copies(folder / "data")
job = toys.fit_job(data, data, folder / "model", steps=2, batch_size=40, learning_rate=0.1, clip=1)
fit(lambda: Seq2Seq(toys.shape(), [12]), job, {{}}, [], {{}})
print("torch._dynamo" in sys.modules)
"""
    environment = {
        "PYTHONPATH": f"{ROOT / 'tests'}:{ROOT / 'workflow'}",
        "CUDA_VISIBLE_DEVICES": "",
    }
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"False\n"


def test_muon_moves_hidden_matrices_as_torchs_does_and_leaves_the_rest_to_adamw():
    torch.manual_seed(0)
    sizes = [(16, 32), (32, 16), (16, 32), (32, 1)]
    model = torch.nn.Sequential(torch.nn.Embedding(20, 16), *(torch.nn.Linear(*s) for s in sizes))
    twin, start = copy.deepcopy(model), copy.deepcopy(model)
    hidden = [layer.weight for layer in twin[1:4]]
    rest = [p for p in twin.parameters() if not any(p is matrix for matrix in hidden)]
    theirs, adamw = torch.optim.Muon(hidden, 0.01, weight_decay=0.3), AdamW(rest, 0.3)
    ours = Muon(model, weight_decay=0.3)
    for _ in range(3):
        for p, q in zip(model.parameters(), twin.parameters(), strict=True):
            p.grad = torch.randn_like(p)
            q.grad = p.grad.clone()
        ours.step(0.01), theirs.step(), adamw.step(0.01)
    for p, q, old in zip(*(m.parameters() for m in (model, twin, start)), strict=True):
        # torch's orthogonalises in bf16.
        assert (p - q).norm() < 0.04 * (q - old).norm()
