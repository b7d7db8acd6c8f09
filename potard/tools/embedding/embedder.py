"""The preset's sentence embedder."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from potard.stores.vectors import Vectors
from potard.tools.batches import batches, pad
from potard.tools.hub import read_json
from potard.tools.int8.runtime import Session
from potard.tools.placement import Placement


class Embedder:
    def __init__(self, placement: Placement) -> None:
        self.revision = placement.revision
        self._run: Callable[..., list[NDArray[Any]]]
        if placement.int8:
            self.tokenizer = Tokenizer.from_file(str(placement.int8 / "tokenizer.json"))
            # On sentences, a batch to each core is faster than each batch on all of them.
            self._run = Session(placement.int8, threads=1)
            self._cores = placement.threads or os.cpu_count()
        else:
            from potard.tools.embedding.plain import SentenceModel

            model = SentenceModel(placement.files.folder, placement.device)
            self.tokenizer, self._run = model.tokenizer, model.run
            self._cores = 1
        self.tokenizer.encode_special_tokens = True  # "</s>" in a document is text.
        config = read_json(placement.files.folder / "config_sentence_transformers.json")
        self._query_prompt = config.get("prompts", {}).get("query") or ""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector per text."""
        encodings = self.tokenizer.encode_batch_fast(texts)
        return normalize(self.embed_tokens([encoding.ids for encoding in encodings]))

    def embed_queries(self, texts: Sequence[str]) -> Vectors:
        return self.embed([self._query_prompt + text for text in texts])

    def embed_tokens(self, rows: Sequence[Sequence[int]]) -> Vectors:
        groups = list(batches([len(row) for row in rows]))[::-1]  # The slowest first.
        with ThreadPoolExecutor(self._cores) as pool:
            results = pool.map(lambda group: self._run(*pad([rows[n] for n in group]))[0], groups)
        vectors = dict(zip(chain(*groups), chain(*results), strict=True))
        return np.array([vectors[n] for n in range(len(rows))], np.float32)


def normalize(vectors: Vectors) -> Vectors:
    unit: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
    return unit
