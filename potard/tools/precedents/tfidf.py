"""TF-IDF over a fixed collection. scikit-learn's is slow to import and drops unseen terms."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


class TermIndex:
    """For each term, the texts that hold it and its weight in each."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._size = int(arrays["size"])
        starts = arrays["starts"].tolist()
        spans = map(slice, starts, starts[1:])
        self._spans = dict(zip(arrays["terms"].tolist(), spans, strict=True))

    @classmethod
    def build(cls, texts: Sequence[list[str]]) -> Self:
        counts = Counter(term for text in texts for term in set(text))
        entries = sorted(
            (term, row, weight)
            for row, text in enumerate(texts)
            for term, weight in _weigh(text, counts, len(texts)).items()
        )
        vocabulary = sorted(counts)
        return cls(
            {
                "size": np.array(len(texts)),
                "terms": np.array(vocabulary, str),
                "starts": np.cumsum([0, *(counts[term] for term in vocabulary)]),
                "rows": np.array([row for _, row, _ in entries], np.int32),
                "weights": np.array([weight for _, _, weight in entries], np.float32),
            }
        )

    def holders(self, term: str) -> NDArray[np.int32]:
        return self.arrays["rows"][self._spans.get(term, slice(0))]

    def weigh(self, text: list[str]) -> dict[str, float]:
        return _weigh(text, {term: len(self.holders(term)) for term in text}, self._size)

    def similarities(self, text: list[str]) -> NDArray[np.float64]:
        """The cosine between a text and each text of the collection."""
        cosines = np.zeros(self._size)
        for term, weight in self.weigh(text).items():
            if span := self._spans.get(term):
                cosines[self.arrays["rows"][span]] += weight * self.arrays["weights"][span]
        return cosines


def _weigh(text: list[str], counts: dict[str, int], size: int) -> dict[str, float]:
    weights = {
        term: (1 + math.log(repeats)) * (1 + math.log((1 + size) / (1 + max(counts[term], 1))))
        for term, repeats in Counter(text).items()
    }
    length = math.hypot(*weights.values())
    return {term: weight / length for term, weight in weights.items()}
