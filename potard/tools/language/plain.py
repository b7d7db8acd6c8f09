"""The plain path, for any causal model that transformers runs: one sequence at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from transformers import PreTrainedModel

from potard.tools.language.chat_format import Tokens
from potard.tools.language.decoding import Logits


class PlainDecoder:
    def __init__(self, model: PreTrainedModel) -> None:
        self._model = model

    def start(self, _examples: Tokens, /) -> "_PlainPass":
        return _PlainPass(self._model)


class _PlainPass:
    def __init__(self, model: PreTrainedModel) -> None:
        self.computed = 0
        self._model = model
        self._caches: dict[Tokens, Any] = {}

    @torch.inference_mode()
    def logits(self, sequences: Sequence[Tokens]) -> Logits:
        read = {}
        for sequence in dict.fromkeys(sequences):
            cache = self._caches.pop(sequence[:-1], None)
            new = sequence if cache is None else sequence[-1:]
            tokens = torch.tensor([new], device=self._model.device)
            output = self._model(input_ids=tokens, cache=cache, use_cache=True, logits_to_keep=1)
            self._caches[sequence] = output.get("cache")
            self.computed += len(new)
            read[sequence] = output.logits[0, -1].float().cpu().numpy()
        return np.array([read[sequence] for sequence in sequences])
