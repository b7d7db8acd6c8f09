"""What the packed path needs to know of a model's architecture."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from potard.tools.hub import read_json

# Made of attention layers alone, so that a mask decides all that a token sees.
PACKABLE = {"llama", "mistral", "qwen2", "qwen3", "gemma", "gemma2", "gemma3_text"}


@dataclass(frozen=True)
class Layout:
    """The shape of the key-value cache, and the span of sliding-window layers."""

    tensors: int
    heads: int
    head_size: int
    window: int | None

    @classmethod
    def read(cls, folder: Path) -> Self:
        config = read_json(folder / "config.json")
        heads = config["num_attention_heads"]
        return cls(
            tensors=2 * config["num_hidden_layers"],
            heads=config.get("num_key_value_heads") or heads,
            head_size=config.get("head_dim") or config["hidden_size"] // heads,
            window=config.get("sliding_window") if config.get("use_sliding_window", True) else None,
        )

    def cache_shape(self, tokens: int) -> tuple[int, int, int, int]:
        return (1, self.heads, tokens, self.head_size)
