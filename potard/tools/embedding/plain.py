"""A sentence embedder on sentence-transformers: run as it is, or converted to int8."""

from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer
from torch import Tensor, nn

from potard.tools.weights import MAX_TOKENS


class SentenceModel(nn.Module):
    """Takes padded tokens and their mask, and gives a vector a row."""

    def __init__(self, folder: Path, device: str, attention: str | None = None) -> None:
        super().__init__()
        weights = {
            "dtype": torch.float32,
            "use_safetensors": True,
            "attn_implementation": attention,
        }
        self.model = SentenceTransformer(
            str(folder),
            device=device,
            trust_remote_code=False,
            model_kwargs=weights,
            local_files_only=True,  # Its model card would look the folder's name up on the hub.
        )
        self.eval()
        self.tokenizer: Tokenizer = self.model.tokenizer.backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(min(self.model.max_seq_length or MAX_TOKENS, MAX_TOKENS))

    def forward(self, tokens: Tensor, mask: Tensor) -> tuple[Tensor]:
        return (self.model({"input_ids": tokens, "attention_mask": mask})["sentence_embedding"],)

    @torch.inference_mode()
    def run(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """The same call as the int8 session's."""
        (vectors,) = self(*(torch.as_tensor(array, device=self.model.device) for array in inputs))
        return [vectors.cpu().numpy()]
