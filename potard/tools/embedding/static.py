"""Static vectors: a text is the weighted mean of its tokens, each embedded once, alone."""

from collections.abc import Sequence

import numpy as np

from potard.stores.cache import Cache
from potard.stores.vectors import Vectors
from potard.tools.embedding.embedder import Embedder, normalize

# Vocabularies list frequent tokens first, and those say little: a token of this rank counts half.
_HALF_WEIGHT_RANK = 500
_CENTRE_SAMPLE = 256


class StaticEmbedder:
    """Distilled from any embedder, as tokens are met: there is nothing more to download."""

    def __init__(self, embedder: Embedder, cache: Cache) -> None:
        self.revision = embedder.revision
        self._embedder = embedder
        self._cache = cache
        size = embedder.tokenizer.get_vocab_size()
        probe = embedder.tokenizer.encode("a")
        text = [n for n, special in enumerate(probe.special_tokens_mask) if not special]
        self._opening, self._closing = probe.ids[: text[0]], probe.ids[text[-1] + 1 :]
        # All lone tokens look alike to the embedder. Taking their mean away leaves what differs.
        self._centre = self._alone(list(range(0, size, size // _CENTRE_SAMPLE + 1))).mean(0)
        self._table = np.zeros((size, len(self._centre)), np.float32)  # Paged in as it is filled.
        self._known = np.zeros(size, bool)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector per text."""
        if not texts:
            return self._table[:0]
        rows = [
            np.array(encoding.ids + [t for more in encoding.overflowing for t in more.ids], np.intp)
            for encoding in self._embedder.tokenizer.encode_batch_fast(
                texts, add_special_tokens=False
            )
        ]
        tokens = np.concatenate(rows)
        if len(new := np.unique(tokens[~self._known[tokens]])):
            weights = new / (new + _HALF_WEIGHT_RANK)
            self._table[new] = (self._alone(new.tolist()) - self._centre) * weights[:, None]
            self._known[new] = True
        return normalize(np.array([self._table[row].sum(0) for row in rows]))

    def _alone(self, tokens: list[int]) -> Vectors:
        def compute(missing: list[int]) -> list[bytes]:
            rows = [[*self._opening, tokens[n], *self._closing] for n in missing]
            return [vector.tobytes() for vector in self._embedder.embed_tokens(rows)]

        keys = [("token", self.revision, token) for token in tokens]
        stored = b"".join(self._cache.through(keys, compute))
        return np.frombuffer(stored, np.float32).reshape(len(tokens), -1)
