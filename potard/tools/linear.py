"""The small linear models that ship with Potard."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

Weights = Mapping[str, float]
"""By feature."""


@cache
def shipped(path: Path) -> Weights:
    return dict(json.loads(path.read_bytes()))


def ship(weights: Weights, path: Path) -> None:
    path.write_text(json.dumps(weights, indent=0) + "\n")


def weighted_sum(weights: Weights, features: Mapping[str, float]) -> float:
    """In a fixed order, so that it rounds the same way in every process."""
    return sum(weights.get(name, 0) * value for name, value in sorted(features.items()))
