import pytest
import torch
from torch.nn import functional

from wordorder.nn.seq2seq import Loss
from wordorder.text.subwords import PAD


@pytest.mark.parametrize("smoothing", [0.0, 0.1])
@pytest.mark.parametrize("scale", [1, 100])
def test_the_loss_and_its_gradients_are_those_of_pytorch(smoothing, scale):
    torch.manual_seed(0)
    inputs = [(scale * torch.randn(3, 5, 8)).requires_grad_(), torch.randn(20, 8).requires_grad_()]
    target, weights = torch.randint(4, 20, (3, 5)), torch.tensor([0.5, 2.0, 0.0])
    target[1, 3:] = PAD
    ours = Loss(smoothing)(*inputs, target)
    logits = functional.linear(*inputs).mT
    theirs = functional.cross_entropy(
        logits, target, ignore_index=PAD, reduction="none", label_smoothing=smoothing
    ).sum(1)
    torch.testing.assert_close(ours, theirs)
    gradients = (torch.autograd.grad(losses @ weights, inputs) for losses in (ours, theirs))
    torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-5 * scale)
