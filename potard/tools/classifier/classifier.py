"""A trained classifier. Its calls are cached and traced, as a language model's are."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from potard.records import ModelCall
from potard.stores.cache import Cache
from potard.tools.batches import batches, pad
from potard.tools.classifier.reading import Reading, encode
from potard.tools.int8.runtime import Session
from potard.tools.language.recorded import record
from potard.tools.placement import Placement

Chances = dict[str, float]
"""By label."""
_Label = TypeVar("_Label")


class Classifier:
    def __init__(self, placement: Placement, cache: Cache) -> None:
        self.placement = placement
        self._cache = cache
        self.labels = placement.files.labels

    def classify(self, readings: Sequence[Reading]) -> list[Chances]:
        """For readings without marks."""
        return [chances for (chances,) in self.label(readings)]

    def label(self, readings: Sequence[Reading]) -> list[list[Chances]]:
        """For each reading, the chances at each of its marks."""
        computed: dict[int, int] = {}

        def compute(missing: list[int]) -> list[bytes]:
            results = self._compute([readings[n] for n in missing])
            computed.update((n, tokens) for n, (tokens, _) in zip(missing, results, strict=True))
            return [json.dumps(result).encode() for result in results]

        keys = [("label", self.placement.revision, astuple(reading)) for reading in readings]
        stored = self._cache.through(keys, compute)
        results = [json.loads(result) for result in stored]
        record(
            ModelCall(
                prompt="\n\n".join(filter(None, [reading.text, reading.second])),
                labels=found[0] if reading.marks is None else {},
                prompt_tokens=tokens,
                computed_tokens=computed.get(n, 0),
                cached=n not in computed,
            )
            for n, (reading, (tokens, found)) in enumerate(zip(readings, results, strict=True))
        )
        return [found for _, found in results]

    def _compute(self, readings: list[Reading]) -> list[tuple[int, list[Chances]]]:
        tokenizer, run = self._model
        encoded = encode(tokenizer, readings)
        results = {}
        for batch in batches([len(row.tokens) for row in encoded]):
            tokens, mask = pad([encoded[n].tokens for n in batch])
            _, logits = run(tokens, mask, pad([encoded[n].segments for n in batch])[0])
            for n, own in zip(batch, logits, strict=True):
                # A place that was cut off favours no label.
                at_marks = [own[0] * 0 if at is None else own[at] for at in encoded[n].places]
                rows = [own] if readings[n].marks is None else at_marks
                results[n] = (len(encoded[n].tokens), [self._chances(row) for row in rows])
        return [results[n] for n in range(len(readings))]

    def _chances(self, logits: NDArray[Any]) -> Chances:
        odds = np.exp(logits - logits.max(), dtype=np.float64)
        return dict(zip(self.labels, (odds / odds.sum()).round(6).tolist(), strict=True))

    @cached_property
    def _model(self) -> tuple[Tokenizer, Callable[..., list[NDArray[Any]]]]:
        if folder := self.placement.int8:
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            return tokenizer, Session(folder, self.placement.threads)
        from potard.tools.classifier.plain import ClassifierModel

        model = ClassifierModel(self.placement.files, self.placement.device)
        return model.tokenizer, model.run


def likeliest(chances: Mapping[_Label, float]) -> _Label:
    return max(chances, key=chances.__getitem__)
