import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from potard.exams.scoring import METRICS, hamming
from potard.tools.sets import SetDistribution

logits = st.floats(-5, 5)


@given(
    st.lists(st.tuples(logits, logits), min_size=2, max_size=5),
    st.sampled_from(list(METRICS.values())),
)
def test_distribution_agrees_with_listing_every_set(pairs, metric):
    options, sizes = zip(*pairs, strict=True)
    sets = SetDistribution(np.array(options), np.array([-np.inf, *sizes]))
    weights = {
        frozenset(members): math.exp(sum(options[n] for n in members) + sizes[size - 1])
        for size in range(1, len(options) + 1)
        for members in combinations(range(len(options)), size)
    }
    chances = {members: weight / sum(weights.values()) for members, weight in weights.items()}

    def expected(choice):
        return sum(chance * metric(choice, key) for key, chance in chances.items())

    assert [sets.chance(members) for members in chances] == pytest.approx(list(chances.values()))
    marginals = [sum(chances[s] for s in chances if n in s) for n in range(len(options))]
    assert sets.marginals == pytest.approx(marginals)
    assert expected(sets.best(metric)) == pytest.approx(max(map(expected, chances)))


def test_26_confident_options_are_decoded():
    sets = SetDistribution(np.tile([12.0, -12.0], 13), np.array([-np.inf] + [0] * 26))
    assert sets.best(hamming) == set(range(0, 26, 2))
    assert sets.chance(frozenset(range(0, 26, 2))) > 0.999
