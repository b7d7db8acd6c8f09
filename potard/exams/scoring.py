"""The measures of an exam, as percentages."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from potard.exams.question import Labels

POINTS_BY_MISMATCHES = (1.0, 0.5, 0.2)
_RESAMPLES = 10_000


def exact_match(choice: Labels, key: Labels) -> float:
    return float(choice == key)


def hamming(choice: Labels, key: Labels) -> float:
    """DEFT's name for the Jaccard index."""
    return len(choice & key) / len(choice | key)


def exam_points(choice: Labels, key: Labels) -> float:
    """The French scale. One right option is all or nothing, and a blank earns nothing."""
    mismatches = len(choice ^ key)
    if len(key) == 1 or not choice or mismatches >= len(POINTS_BY_MISMATCHES):
        return exact_match(choice, key)
    return POINTS_BY_MISMATCHES[mismatches]


Metric = Callable[[Labels, Labels], float]
METRICS: dict[str, Metric] = {
    "emr": exact_match,
    "hamming": hamming,
    "exam_points": exam_points,
}
OBJECTIVES = {name.replace("_", "-"): metric for name, metric in METRICS.items()}


def percent(values: ArrayLike) -> float:
    return round(100 * float(np.mean(np.asarray(values))), 2)


def interval(values: Sequence[float]) -> tuple[float, float]:
    """The percentile bootstrap's 95% interval for the mean, seeded."""
    # Marks take few distinct values, so a resample is a count of each: its cost is constant.
    distinct, counts = np.unique(values, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(values), counts / len(values), _RESAMPLES)
    low, high = np.percentile(draws @ distinct / len(values), [2.5, 97.5])
    return percent(low), percent(high)


class Figure(NamedTuple):
    """A percentage, and its bootstrap 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def mean(cls, values: Sequence[float]) -> Self:
        return cls(percent(values), *interval(values))

    @classmethod
    def of(cls, statistic: Callable[..., float], *columns: ArrayLike) -> Self:
        """For a percentage that is no mean. The columns are resampled together."""
        arrays = [np.asarray(column) for column in columns]
        size = len(arrays[0])
        random = np.random.default_rng(0)
        draws = (random.integers(size, size=size) for _ in range(_RESAMPLES // 10))
        values = [statistic(*(array[rows] for array in arrays)) for rows in draws]
        low, high = np.percentile(values, [2.5, 97.5]).round(2).tolist()
        return cls(round(statistic(*arrays), 2), low, high)


def calibration_error(chances: Sequence[float], outcomes: Sequence[bool]) -> float:
    """The expected calibration error over ten equal bins, from 0 to 1."""
    bins = np.minimum((np.array(chances) * 10).astype(int), 9)
    gaps = np.bincount(bins, np.subtract(chances, outcomes))
    return round(float(abs(gaps).sum() / len(chances)), 4)


def macro_f1(predicted: Sequence[int], expected: Sequence[int]) -> float:
    """The mean F1 over the classes that occur in `expected` or are predicted; 0 is no class."""
    sizes = Counter([*predicted, *expected])
    hits = Counter(a for a, b in zip(predicted, expected, strict=True) if a == b)
    return percent([2 * hits[number] / size for number, size in sizes.items() if number])
