"""Loading a transformers model."""

from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoTokenizer, PreTrainedModel
from transformers.utils import logging

from potard.errors import PotardError, cause

MAX_TOKENS = 512
"""The most that an encoder is given."""

logging.set_verbosity_error()
logging.disable_progress_bar()


def load_weights(
    architecture: Any,
    folder: Path,
    dtype: torch.dtype | str = torch.float32,
    attention: str | None = None,
    **head: Any,
) -> PreTrainedModel:
    """Weights only: no pickle and no code from the model's author."""
    try:
        model: PreTrainedModel = architecture.from_pretrained(
            folder,
            dtype=dtype,
            attn_implementation=attention,
            use_safetensors=True,
            trust_remote_code=False,
            **head,
        )
    except ValueError as error:
        raise PotardError(f"{folder} is not that kind of model ({cause(error)})") from error
    return model


def load_tokenizer(folder: Path) -> Any:
    return AutoTokenizer.from_pretrained(folder, trust_remote_code=False, split_special_tokens=True)


def bare_tokenizer(folder: Path) -> Tokenizer:
    """An encoder's tokenizer as transformers builds it, which works without transformers."""
    tokenizer: Tokenizer = load_tokenizer(folder).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer
