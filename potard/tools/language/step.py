"""One pass of a transformers model over a tree of tokens: run as it is, or converted to int8."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModelForCausalLM, PreTrainedModel

from potard.errors import needs_extra
from potard.tools.hub import ModelFiles
from potard.tools.weights import load_weights


def load_causal_model(
    files: ModelFiles, dtype: torch.dtype | str, attention: str | None = None
) -> PreTrainedModel:
    if not files.adapter:
        return load_weights(AutoModelForCausalLM, files.folder, dtype, attention)
    with needs_extra("train", "An adapter"):
        from peft import PeftModel
    # Merged in float32: an adapter's changes are smaller than bfloat16's rounding.
    base = load_weights(AutoModelForCausalLM, files.folder, torch.float32, attention)
    merged: PreTrainedModel = PeftModel.from_pretrained(base, files.adapter).merge_and_unload()
    return merged if dtype == "auto" else merged.to(dtype)


def load_on_device(files: ModelFiles, device: str) -> PreTrainedModel:
    """bfloat16 on a GPU; float32 on a CPU, where bfloat16 crawls."""
    dtype = torch.float32 if device == "cpu" else torch.bfloat16
    model: PreTrainedModel = load_causal_model(files, dtype).to(device)
    return model


class DecoderStep(nn.Module):
    """Takes `TokenTree.inputs` and the cache; gives the logits that are read and the new cache."""

    def __init__(self, model: PreTrainedModel) -> None:
        super().__init__()
        self.model = model
        self.eval()

    def forward(
        self, tokens: Tensor, positions: Tensor, masks: Tensor, read: Tensor, *past: Tensor
    ) -> tuple[Tensor, ...]:
        full, sliding = masks[:1, None], masks[1:, None]
        by_layer = {"full_attention": full, "sliding_attention": sliding}
        cache = _Cache(list(past))
        logits = self.model(
            input_ids=tokens[None],
            position_ids=positions[None],
            attention_mask=by_layer if getattr(self.model.config, "layer_types", None) else sliding,
            cache=cache,
            logits_to_keep=read,
        ).logits
        return (logits[0], *cache.tensors)

    @torch.inference_mode()
    def run(self, *inputs: NDArray[Any] | Tensor) -> list[Any]:
        """The same call as the int8 session's. The cache stays on the device."""
        tensors = [torch.as_tensor(array, device=self.model.device) for array in inputs]
        logits, *cache = self(
            *(t.to(self.model.dtype) if t.is_floating_point() else t for t in tensors)
        )
        return [logits.float().cpu().numpy(), *cache]


class _Cache:
    """Keeps every token: transformers' own caches drop those past a sliding window by rank,
    and in a tree a token's rank is not its position."""

    def __init__(self, tensors: list[Tensor]) -> None:
        self.tensors = tensors

    def update(
        self, keys: Tensor, values: Tensor, layer: int, *_: object, **__: object
    ) -> tuple[Tensor, Tensor]:
        for index, new in enumerate((keys, values), 2 * layer):
            self.tensors[index] = torch.cat([self.tensors[index], new], dim=2)
        return self.tensors[2 * layer], self.tensors[2 * layer + 1]
