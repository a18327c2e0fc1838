import pytest
import torch

from toys import shape
from wordorder.components import ENCODERS
from wordorder.nn.encoders import disan, san_alibi, san_rope
from wordorder.nn.layers import Encoder


def make(name):
    torch.manual_seed(0)
    return Encoder(shape(encoder=name)).eval()


def everything(states):
    return torch.ones(states.shape[:2], dtype=torch.bool)


@pytest.mark.parametrize("name", ENCODERS.built_in)
def test_padding_and_other_sentences_change_no_layer(name):
    encoder, lengths = make(name), torch.tensor([7, 1, 4, 9])
    batch = torch.randn(4, 9, 16)
    mask = torch.arange(9) < lengths[:, None]
    batch[~mask] *= 100
    together = encoder.every_layer(batch, mask)
    assert all(layer.isfinite().all() for layer in together)
    for row, length in enumerate(lengths):
        alone = batch[row : row + 1, :length]
        for ours, theirs in zip(
            encoder.every_layer(alone, everything(alone)), together, strict=True
        ):
            torch.testing.assert_close(ours[0], theirs[row, :length], atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("name", ENCODERS.built_in)
def test_only_san_without_positions_is_permutation_equivariant(name):
    encoder, states, order = make(name), torch.randn(2, 8, 16), torch.randperm(8)
    mask = everything(states)
    same = torch.allclose(
        encoder(states[:, order], mask), encoder(states, mask)[:, order], atol=1e-5
    )
    assert same == (name == "san-nopos")


def test_each_disan_head_sees_its_own_side_and_the_token_itself():
    torch.manual_seed(0)
    sublayer = disan.Sublayer(shape())
    sublayer.attention.output = torch.nn.Identity()
    states = torch.randn(1, 6, 16)
    jacobian = torch.autograd.functional.jacobian(lambda x: sublayer(x, everything(x)), states)
    sees = jacobian.view(6, 4, 4, 6, 16).abs().sum((2, 4)).transpose(0, 1) > 0  # [head, from, to]
    leftwards = torch.ones(6, 6, dtype=torch.bool).tril()
    assert torch.equal(sees, torch.stack([leftwards, leftwards, leftwards.T, leftwards.T]))


def test_the_rnn_reads_both_ways_at_the_full_width():
    encoder, states = make("rnn"), torch.randn(1, 5, 16)
    jacobian = torch.autograd.functional.jacobian(lambda x: encoder(x, everything(x)), states)
    assert (jacobian.view(5, 16, 5, 16).abs().sum((1, 3)) > 0).all()
    assert encoder.layers[0].sequence.leftwards.gru.hidden_size == 16


def test_the_last_of_every_layer_is_the_output():
    encoder, states = make("san"), torch.randn(2, 5, 16)
    layers = encoder.every_layer(states, everything(states))
    assert len(layers) == 3
    assert torch.equal(layers[-1], encoder(states, everything(states)))


@pytest.mark.parametrize("name", ["san-rope", "san-alibi", "san-relative", "san", "san-learned"])
def test_relative_schemes_depend_on_offsets_alone(name):
    encoder, states = make(name), torch.randn(2, 30, 16)
    shifted = encoder(states, everything(states) & (torch.arange(30) >= 17))[:, 17:]
    alone = encoder(states[:, 17:], everything(states[:, 17:]))
    assert torch.allclose(shifted, alone, atol=1e-4) == (name not in ("san", "san-learned"))


@pytest.mark.parametrize("name", ["san-rope", "san-alibi", "san-relative"])
def test_of_the_relative_schemes_only_alibi_cannot_tell_left_from_right(name):
    encoder, states = make(name), torch.randn(2, 8, 16)
    mask = everything(states)
    mirrored = encoder(states.flip(1), mask).flip(1)
    assert torch.allclose(mirrored, encoder(states, mask), atol=1e-5) == (name == "san-alibi")


@pytest.mark.parametrize("name", ["san-causal", "san-causal-nopos"])
def test_a_causal_state_depends_on_its_left_alone(name):
    encoder, states = make(name), torch.randn(1, 5, 16)
    jacobian = torch.autograd.functional.jacobian(lambda x: encoder(x, everything(x)), states)
    sees = jacobian.view(5, 16, 5, 16).abs().sum((1, 3)) > 0
    assert torch.equal(sees, torch.ones(5, 5, dtype=torch.bool).tril())


@pytest.mark.parametrize("width", [4, 5])
def test_rotation_is_multiplication_by_a_complex_unit(width):
    x = torch.randn(7, width)
    turns = torch.polar(torch.ones(7, 2), torch.arange(7)[:, None] * torch.tensor([1, 0.01]))
    turned = torch.complex(x[:, :2], x[:, 2:4]) * turns
    expected = torch.cat([turned.real, turned.imag, x[:, 4:]], -1)
    torch.testing.assert_close(san_rope.rotate(x), expected)


def test_alibi_has_its_papers_slopes():
    bias = san_alibi.Sublayer(shape(heads=8)).attention_mask(torch.ones(1, 4, dtype=torch.bool))
    slopes = torch.tensor([2.0**-n for n in range(1, 9)])
    torch.testing.assert_close(bias[0, :, 1], -slopes[:, None] * torch.tensor([1, 0, 1, 2]))
