"""Linear layers in 8-bit integers, for x86 processors that have no bf16."""

import torch
from torch import Tensor, nn


class Int8Linear(nn.Module):
    """Each row of the weights has its own scale, and so has each token.

    One scale for a whole batch would let a few outlying tokens ruin the others' precision, and
    would make a sentence's states depend on its neighbours in the batch.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, self.bias = linear.weight.detach(), linear.bias
        # Without VNNI, two products are summed in 16 bits. 7-bit weights cannot overflow that.
        scales = weight.abs().amax(1).clamp(min=1e-12) / 63
        rounded = (weight / scales[:, None]).round().to(torch.int8)
        packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self._weights = packed, scales, torch.zeros(len(scales), dtype=torch.long)

    def forward(self, x: Tensor) -> Tensor:
        scales = x.abs().amax(-1, keepdim=True).clamp_(min=1e-12) / 127
        # oneDNN takes unsigned bytes, with 128 for zero. The half makes the cast round.
        rounded = (x / scales).add_(128.5).to(torch.uint8)
        plain_output: tuple[object, ...] = None, 1.0, 0, torch.float32, "none", [], ""
        y = torch.ops.onednn.qlinear_pointwise(rounded, 1.0, 128, *self._weights, *plain_output)
        return y.mul_(scales) if self.bias is None else torch.addcmul(self.bias, y, scales, out=y)


def quantise(model: nn.Module) -> None:
    for name, module in list(model.named_modules()):
        if isinstance(module, nn.Linear):
            model.set_submodule(name, Int8Linear(module))
