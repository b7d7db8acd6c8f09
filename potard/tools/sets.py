"""A distribution over sets of options, and the set that is best in expectation.

A set's weight is the product of its members' odds and of a weight for its size. Sums over all
sets are then elementary symmetric polynomials, so 26 options cost no 2**26 steps.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Ranks = frozenset[int]


@dataclass(frozen=True)
class SetDistribution:
    """Leading axes, if any, are a batch of questions with as many options."""

    logits: Array
    """Each option's log-odds."""
    size_logits: Array
    """The log-weight of each size, from none to all."""

    @cached_property
    def _odds(self) -> Array:
        return np.exp(self.logits)

    @cached_property
    def _by_size(self) -> Array:
        return _symmetric(self._odds) * np.exp(self.size_logits)

    @cached_property
    def total(self) -> Array:
        """The weight of all sets together."""
        return np.asarray(self._by_size.sum(-1))

    @property
    def sizes(self) -> Array:
        """The chance of each size."""
        return self._by_size / self.total[..., None]

    @property
    def marginals(self) -> Array:
        """The chance that each option is in the set."""
        others = _symmetric(self._odds[..., None, :] * (1 - np.eye(self.logits.shape[-1])))
        weights = (others[..., :-1] * np.exp(self.size_logits)[..., None, 1:]).sum(-1)
        return np.asarray(self._odds * weights / self.total[..., None])

    def chance(self, chosen: Ranks) -> float:
        weight = self.logits[sorted(chosen)].sum() + self.size_logits[len(chosen)]
        return float(np.exp(weight) / self.total)

    def best(self, gain: Callable[[Ranks, Ranks], float]) -> Ranks:
        """The possible set with the best expected `gain(choice, key)`.

        The gain must depend only on the two sizes and grow with the overlap. Then the best set of
        each size is made of the likeliest options, and one key stands for all with its overlap.
        """
        order = np.argsort(-self.logits, kind="stable").tolist()
        weights = np.exp(self.size_logits)

        def expected(size: int) -> float:
            inside, outside = order[:size], order[size:]
            joint = np.outer(_symmetric(self._odds[inside]), _symmetric(self._odds[outside]))
            return sum(
                float(weight * weights[hits + misses])
                * gain(frozenset(inside), frozenset(inside[:hits] + outside[:misses]))
                for (hits, misses), weight in np.ndenumerate(joint)
                if weights[hits + misses]
            )

        return frozenset(order[: max(np.flatnonzero(weights).tolist(), key=expected)])


def _symmetric(odds: Array) -> Array:
    """For each size, the sum over sets of that size of the product of their odds."""
    sums = np.zeros((*odds.shape[:-1], odds.shape[-1] + 1))
    sums[..., 0] = 1
    for option in range(odds.shape[-1]):
        sums[..., 1:] += odds[..., option, None] * sums[..., :-1]
    return sums
