"""Replacing a model's linear layers by int8 ones.

A few channels of a transformer's activations are a hundred times larger than the rest, and
rounding to eight bits would erase the rest. Two changes of basis, both undone in the weights,
spread them out first: a scale per channel, and a Hadamard rotation of each block of channels.
Each token is then rounded on its own scale, so its result does not depend on its batch.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

import scipy.linalg
import torch
from torch import Tensor, nn

_LEVELS = 127
_BLOCK = 32
# AVX2 adds the products of two neighbouring weights in 16 bits, and saturates beyond. Under
# this bound on their sum, that takes two activations near their maximum at once.
_NEIGHBOUR_SUM = 160


@torch.no_grad()
def quantize(model: nn.Module, run_sample: Callable[[], Tensor]) -> Tensor:
    """Make `model` int8 in place, for export. Returns its float32 output on the sample."""
    probes = {
        name: _Probe(layer) for name, layer in model.named_modules() if isinstance(layer, nn.Linear)
    }
    for name, probe in probes.items():
        model.set_submodule(name, probe)
    model.float()
    reference = run_sample()

    # Layers that read the same tensor (query, key and value) share the work of rounding it.
    readers = defaultdict(list)
    for name, probe in probes.items():
        if probe.seen is not None:
            readers[id(probe.seen)].append(name)
    for names in readers.values():
        group = [probes[name] for name in names]
        basis = _Basis(_channel_scales(group))
        for name, probe in zip(names, group, strict=True):
            model.set_submodule(name, _Int8Linear(probe.weight, probe.bias, basis))
    return reference


class _Probe(nn.Module):
    """A linear layer that keeps its input, and holds only one float32 matrix at a time."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight = layer.weight.detach()
        self.bias = None if layer.bias is None else layer.bias.detach().float()
        self.seen: Tensor | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        self.seen = inputs
        return nn.functional.linear(inputs, self.weight.float(), self.bias)


def _channel_scales(group: list[_Probe]) -> Tensor:
    """The scales that minimise the rounding noise, which is |x / s|² times |w * s|²."""
    assert group[0].seen is not None
    tokens = nn.functional.normalize(group[0].seen.flatten(0, -2), dim=1)
    activations = tokens.square().mean(0)
    weights = torch.stack([probe.weight.float().square().sum(0) for probe in group]).sum(0)
    # A channel that the short sample left quiet may be loud on other text.
    activations += activations.median() + 1e-12
    weights += 1e-3 * weights.median() + 1e-12
    return (activations / weights) ** 0.25


class _Basis:
    """The flat basis of one tensor of activations."""

    def __init__(self, scales: Tensor) -> None:
        block = math.gcd(len(scales), _BLOCK)
        self.shrink = 1 / scales
        self.rotation = torch.tensor(scipy.linalg.hadamard(block) / math.sqrt(block)).float()
        self._inputs: Tensor | None = None
        self._rounded: Sequence[Tensor] = ()

    def express(self, weight: Tensor) -> Tensor:
        blocks = (weight / self.shrink).reshape(-1, len(self.rotation))
        return (blocks @ self.rotation).reshape(weight.shape)

    def round(self, inputs: Tensor) -> Sequence[Tensor]:
        if inputs is not self._inputs:
            tokens = math.prod(inputs.shape[:-1])
            self._inputs = inputs
            self._rounded = torch.onnx.ops.symbolic_multi_out(
                "potard::RoundTokens",
                (inputs, self.shrink, self.rotation),
                dtypes=(torch.uint8, torch.float32),
                shapes=((tokens, len(self.shrink)), (tokens, 1)),
                version=1,
            )
        return self._rounded


class _Int8Linear(nn.Module):
    """Stands for `operators.txt` while the model is traced. It cannot run in PyTorch."""

    weight: Tensor
    steps: Tensor
    bias: Tensor | None

    def __init__(self, weight: Tensor, bias: Tensor | None, basis: _Basis) -> None:
        super().__init__()
        rows = basis.express(weight)
        neighbours = (rows[:, :-1:2] + rows[:, 1::2]).abs().amax(1)
        steps = torch.maximum(rows.abs().amax(1) / _LEVELS, neighbours / _NEIGHBOUR_SUM) + 1e-20
        rounded = rows.div_(steps[:, None]).round_().to(torch.int8)
        self.basis = basis
        self.register_buffer("weight", rounded.T.contiguous())
        self.register_buffer("steps", steps)
        self.register_buffer("bias", bias)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = torch.onnx.ops.symbolic(
            "potard::Int8Product",
            (inputs, *self.basis.round(inputs), self.weight, self.steps),
            dtype=torch.float32,
            shape=(*inputs.shape[:-1], len(self.steps)),
            version=1,
        )
        return outputs if self.bias is None else outputs + self.bias
