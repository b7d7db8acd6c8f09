"""Vectors of short texts that come up again and again."""

from collections.abc import Sequence

import numpy as np

from potard.stores.cache import Cache
from potard.stores.vectors import Vectors
from potard.tools.embedding.embedder import Embedder


def remembered(embedder: Embedder, cache: Cache, texts: Sequence[str]) -> dict[str, Vectors]:
    distinct = list(dict.fromkeys(texts))
    stored = cache.through(
        [("vector", embedder.revision, text) for text in distinct],
        lambda missing: [v.tobytes() for v in embedder.embed([distinct[n] for n in missing])],
    )
    return {text: np.frombuffer(v, np.float32) for text, v in zip(distinct, stored, strict=True)}
