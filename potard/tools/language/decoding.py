"""What a local model's two paths, packed and plain, have in common."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from potard.tools.language.chat_format import Tokens

Logits = NDArray[np.float32]


class Pass(Protocol):
    """The work on one batch of prompts."""

    computed: int
    """How many tokens have gone through the model."""

    def logits(self, sequences: Sequence[Tokens]) -> Logits:
        """For each sequence, the logits of the token that follows it."""


class Decoder(Protocol):
    def start(self, examples: Tokens) -> Pass:
        """Begin a batch. `examples` are leading tokens that later batches will share."""
