"""The ensemble's model: a distribution over answers, log-linear in the strategies' scores."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from potard.exams.claims import Claims
from potard.exams.question import Labels, Question
from potard.exams.scoring import Metric
from potard.records import Detection, Scores
from potard.stores.precedents import Fit
from potard.tools.sets import Array, Ranks, SetDistribution

# A written choice is 0 or 1, and is taken as odds of 55 to 1.
_LARGEST_LOGIT = {"truth": 12, "chosen": 4}
# A model's readiness to say yes shifts from stem to stem: its level counts less than its ranking.
_LEVEL_WEIGHT = 0.25
_POINTER_CHANCE = 0.1
_POSITIONS = 5


@dataclass(frozen=True)
class Ballot:
    """A question and its strategies' scores, as features.

    The distribution is over sets of the plain options. "None of the above" is the empty set, and
    "all of the above" the full one.
    """

    question: Question
    detected: Detection
    scores: Mapping[str, Scores]

    @cached_property
    def claims(self) -> Claims:
        return Claims.of(self.question)

    @cached_property
    def labels(self) -> list[str]:
        """The plain options."""
        return self.claims.plain(self.question.options)

    @cached_property
    def _pointers(self) -> dict[int, str]:
        """The label that stands for the set of each special size."""
        sizes = {0: self.claims.none, len(self.labels): self.claims.all}
        return {size: label for size, label in sizes.items() if label}

    def choice(self, ranks: Ranks) -> Labels:
        if pointer := self._pointers.get(len(ranks)):
            return frozenset({pointer})
        return frozenset(self.labels[rank] for rank in ranks)

    def ranks(self, key: Labels) -> Ranks:
        return frozenset(n for n, k in enumerate(self.labels) if k in key or self.claims.all in key)

    @cached_property
    def size_prior(self) -> Array:
        """One answer has the detected chance. The sets of several options share the rest evenly."""
        count = len(self.labels)
        one = self.detected.one_answer
        weights = np.full(count + 1, (1 - one) / (2**count - count - 1))
        weights[:2] = 0, one / count
        weights[list(self._pointers)] = _POINTER_CHANCE
        logits: Array = np.log(weights, out=np.full(count + 1, -np.inf), where=weights > 0)
        return logits

    @cached_property
    def features(self) -> dict[str, Array]:
        """Each is a value per plain option, then one per size. A member's begin with its name."""
        count = len(self.labels)
        kind = "single" if self.detected.type.single else "multiple"
        unit = np.eye(2 * count + 1)
        features = {f"{kind} position {n + 1}": unit[n] for n in range(min(count, _POSITIONS))}
        for size in range(count + 1):
            name = (
                f"pointer to {'all' if size else 'none'}"
                if size in self._pointers
                else f"{size} of {count}"
            )
            features[f"{kind} {name}"] = unit[count + size]
        for member, scores in self.scores.items():
            features |= {f"{member}: {name}": values for name, values in self._votes(scores)}
        return features

    def _votes(self, scores: Scores) -> Iterator[tuple[str, Array]]:
        if not scores.values:
            return
        limit = _LARGEST_LOGIT[scores.about]
        count = len(self.labels)
        logits = {label: _logit(value, limit) for label, value in scores.values.items()}
        if scores.about == "chosen":
            by_size = [logits.get(self._pointers.get(size, ""), 0) for size in range(count + 1)]
            yield (
                "score",
                np.array([self._spread(logits)[label] for label in self.labels] + by_size),
            )
            return
        sign = -1 if self.detected.type.negative else 1
        signals = {"score": logits, "bias": dict.fromkeys(logits, 1.0), **scores.signals}
        for name, signal in signals.items():
            values = sign * np.array([self._spread(signal)[label] for label in self.labels])
            yield name, np.pad(values - values.mean(), (0, count + 1))
            yield f"{name} level", np.pad(np.full(count, values.mean()), (0, count + 1))

    def _spread(self, values: dict[str, float]) -> dict[str, float]:
        """By option: one that combines statements has the sum of their values."""
        if values.keys() == self.question.options.keys():
            return values
        return {
            k: sum(values[n] for n in sorted(numbers))
            for k, numbers in self.claims.combinations.items()
        }

    def vote(self, member: str, weights: Mapping[str, float]) -> Array:
        """The weighted sum of a member's features; with "", of those that are no member's."""
        own = (name for name in self.features if name.rpartition(": ")[0] == member)
        start = np.zeros(2 * len(self.labels) + 1)
        return sum((weights.get(name, 0) * self.features[name] for name in own), start)

    def distribution(self, fit: Fit) -> SetDistribution:
        total = self.vote("", fit.weights)
        for member in self.scores:
            reach = fit.reach.get(member, math.inf)
            total += np.clip(self.vote(member, fit.weights), -reach, reach)
        logits, sizes = np.split(total, [len(self.labels)])
        return SetDistribution(logits, sizes + self.size_prior)

    def best(self, distribution: SetDistribution, metric: Metric) -> Ranks:
        return distribution.best(lambda choice, key: metric(self.choice(choice), self.choice(key)))

    def against(
        self, choice: Ranks, distribution: SetDistribution, reach: float
    ) -> SetDistribution:
        """The distribution after the vote that is worst for a choice."""
        options = [-1 if rank in choice else 1 for rank in range(len(self.labels))]
        sizes = np.zeros(len(self.labels) + 1)
        for size in self._pointers:
            sizes[size] = -1 if size == len(choice) else 1
        logits = distribution.logits + reach * np.array(options)
        return SetDistribution(logits, distribution.size_logits + reach * sizes)

    def probabilities(self, distribution: SetDistribution) -> dict[str, float]:
        """The chance that each option belongs in the answer."""
        sizes = distribution.sizes
        # The full set, if an option stands for it, is that option and not its members.
        plain = distribution.marginals - (sizes[-1] if self.claims.all else 0)
        chances = dict(zip(self.labels, plain.clip(0).tolist(), strict=True))
        chances |= {label: float(sizes[size]) for size, label in self._pointers.items()}
        return dict(sorted(chances.items()))


def default_weights(member: str, weight: float) -> dict[str, float]:
    return {f"{member}: score": weight, f"{member}: score level": weight * _LEVEL_WEIGHT}


def _logit(chance: float, limit: float) -> float:
    edge = 1 / (1 + math.exp(limit))
    chance = min(max(chance, edge), 1 - edge)
    return math.log(chance / (1 - chance))
