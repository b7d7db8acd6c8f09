"""The packed path: a batch is one tree of tokens, grown on its examples' kept cache."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from potard.tools.language.chat_format import Tokens
from potard.tools.language.decoding import Logits
from potard.tools.language.layout import Layout
from potard.tools.language.tree import TokenTree

Step = Callable[..., list[Any]]
"""`DecoderStep.run`, or the int8 session made from it."""

# Attention costs the square of a step's size, most of it on pairs that the mask hides.
_STEP_TOKENS = 512
_KEPT_EXAMPLE_BYTES = 600_000_000


class PackedDecoder:
    def __init__(self, step: Step, layout: Layout) -> None:
        self.step = step
        self.layout = layout
        self._kept: dict[Tokens, list[Any]] = {}

    def start(self, examples: Tokens) -> "_PackedPass":
        return _PackedPass(self, examples, self._kept.get(examples))

    def keep(self, examples: Tokens, cache: list[Any]) -> None:
        """Keep the examples' part of a cache, in place of the oldest if there is no room."""
        # Indexing by a list copies, so that the rest of the cache can be freed.
        self._kept[examples] = [tensor[:, :, [*range(len(examples))]] for tensor in cache]
        while sum(t.nbytes for kept in self._kept.values() for t in kept) > _KEPT_EXAMPLE_BYTES:
            del self._kept[next(iter(self._kept))]


class _PackedPass:
    def __init__(self, decoder: PackedDecoder, examples: Tokens, kept: list[Any] | None) -> None:
        layout = decoder.layout
        self.computed = 0
        self._decoder = decoder
        self._tree = TokenTree(examples)
        self._unkept = None if kept else examples
        self._cache = kept or [np.zeros(layout.cache_shape(0), np.float32)] * layout.tensors
        self._read: dict[int, Logits] = {}

    def logits(self, sequences: Sequence[Tokens]) -> Logits:
        nodes = [self._tree.add(sequence)[-1] for sequence in sequences]
        # A sequence that ends where another did has the logits that the last call read there.
        read = {node: self._read[node] for node in nodes if node in self._read}
        for start in range(self._cache[0].shape[2], len(self._tree), _STEP_TOKENS):
            stop = min(start + _STEP_TOKENS, len(self._tree))
            rows = sorted({node for node in nodes if start <= node < stop}) or [start]
            inputs = self._tree.inputs(start, rows, self._decoder.layout.window, stop)
            logits, *self._cache = self._decoder.step(*inputs, *self._cache)
            read.update(zip(rows, logits, strict=True))
            self.computed += stop - start
        if self._unkept:
            self._decoder.keep(self._unkept, self._cache)
            self._unkept = None
        self._read = read
        return np.array([read[node] for node in nodes])
