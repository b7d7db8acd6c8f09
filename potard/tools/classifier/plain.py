"""A classifier on transformers: run as it is, or converted to int8."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, AutoModelForTokenClassification

from potard.tools.hub import ModelFiles
from potard.tools.weights import bare_tokenizer, load_weights


def architecture(*, by_token: bool) -> Any:
    return AutoModelForTokenClassification if by_token else AutoModelForSequenceClassification


def has_segments(config: Any) -> bool:
    return bool(getattr(config, "type_vocab_size", 0) > 1)


class ClassifierModel(nn.Module):
    """Gives the first token's last state, by which a conversion is checked, and the logits."""

    def __init__(self, files: ModelFiles, device: str, attention: str | None = None) -> None:
        super().__init__()
        by_token = "Token" in files.config["architectures"][0]
        model = load_weights(architecture(by_token=by_token), files.folder, attention=attention)
        self.model = model.to(device)
        self.tokenizer = bare_tokenizer(files.folder)
        self.eval()

    def forward(self, tokens: Tensor, mask: Tensor, segments: Tensor) -> tuple[Tensor, Tensor]:
        inputs = {"token_type_ids": segments} if has_segments(self.model.config) else {}
        output = self.model(tokens, attention_mask=mask, output_hidden_states=True, **inputs)
        states = output.get("hidden_states") or output.decoder_hidden_states
        return states[-1][:, 0], output.logits

    @torch.inference_mode()
    def run(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """The same call as the int8 session's."""
        outputs = self(*(torch.as_tensor(array, device=self.model.device) for array in inputs))
        return [output.cpu().numpy() for output in outputs]
