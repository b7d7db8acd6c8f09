"""Prompts as one tree of tokens, so that what they share is computed once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = -1
_HIDDEN = np.float32(-1e30)


class TokenTree:
    """A trie, numbered in order of insertion, which is also the order of the key-value cache."""

    def __init__(self, trunk: Sequence[int] = ()) -> None:
        self._tokens: list[int] = []
        self._positions: list[int] = []
        self._children: dict[tuple[int, int], int] = {}
        self._ancestors: list[int] = []  # A bit set per node, the node included.
        self.add(trunk)

    def __len__(self) -> int:
        return len(self._tokens)

    def add(self, tokens: Sequence[int]) -> list[int]:
        """The node of each token."""
        nodes, parent = [], ROOT
        for token in tokens:
            node = self._children.setdefault((parent, token), len(self))
            if node == len(self):
                ancestors = 1 << node | (0 if parent == ROOT else self._ancestors[parent])
                self._tokens.append(token)
                self._ancestors.append(ancestors)
                self._positions.append(ancestors.bit_count() - 1)
            nodes.append(node)
            parent = node
        return nodes

    def inputs(
        self, start: int, read: Sequence[int], window: int | None, stop: int | None = None
    ) -> tuple[NDArray[Any], ...]:
        """Tokens, positions, masks and rows to read, to compute the nodes from `start` to `stop`.

        Of the two masks, the first is for full attention and the second for a sliding window.
        """
        positions = np.array(self._positions[:stop], np.int64)
        size = len(positions)
        bits = b"".join(
            ancestors.to_bytes(size // 8 + 1, "little") for ancestors in self._ancestors[start:stop]
        )
        rows = np.frombuffer(bits, np.uint8).reshape(size - start, -1)
        seen = np.unpackbits(rows, axis=1, count=size, bitorder="little").astype(bool)
        near = seen & (positions[start:, None] - positions < window) if window else seen
        return (
            np.array(self._tokens[start:stop], np.int64),
            positions[start:],
            np.where([seen, near], np.float32(0), _HIDDEN),
            np.array(read, np.int64) - start,
        )
