"""Fitting the ensemble: maximum likelihood of the keys, drawn toward the default weights."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from potard.exams.question import Labels
from potard.exams.scoring import Metric
from potard.stores.precedents import Fit
from potard.tools.ensemble import Ballot
from potard.tools.sets import Array, SetDistribution

Case = tuple[Ballot, Labels]

_PENALTY = 10
_REACH_PERCENTILE = 95
_FOLDS = 5


@dataclass
class _Batch:
    """Questions with as many options."""

    features: Array
    size_priors: Array
    observed: Array
    """The features of the keys, summed."""


def fit(cases: Sequence[Case], defaults: dict[str, float], costly: Sequence[str] = ()) -> Fit:
    """A member that did not score a question has no features there, so a budget can be small."""
    names = sorted({name for ballot, _ in cases for name in ballot.features} | defaults.keys())
    batches = _batches(cases, names)
    start = np.array([defaults.get(name, 0) for name in names])
    # Steps and the penalty are in units of each feature's usual size.
    values = np.concatenate(
        [np.zeros((1, len(names))), *(b.features.reshape(-1, len(names)) for b in batches)]
    )
    used = np.abs(values) > 1e-9
    scale = np.where(used.any(0), np.sqrt((values**2).sum(0) / used.sum(0).clip(1)), 1)

    def loss(step: Array) -> tuple[float, Array]:
        weights = start + step / scale
        total = 0.0
        gradient = np.zeros(len(names))
        for batch in batches:
            logits, sizes = np.split(
                batch.features @ weights, [batch.size_priors.shape[1] - 1], axis=1
            )
            sets = SetDistribution(logits, sizes + batch.size_priors)
            total += np.log(sets.total).sum() - batch.observed @ weights
            expected = np.concatenate([sets.marginals, sets.sizes], axis=1)
            gradient += np.tensordot(expected, batch.features, 2) - batch.observed
        return float(total + _PENALTY / 2 * step @ step), gradient / scale + _PENALTY * step

    step = minimize(
        loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"ftol": 1e-7}
    ).x
    weights = dict(zip(names, (start + step / scale).round(4).tolist(), strict=True))
    complete = [ballot for ballot, _ in cases if ballot.scores.keys() >= set(costly)]
    reach = {member: _reach(member, complete, weights) for member in costly if complete}
    return Fit(weights=weights, reach=reach, questions=len(complete))


def _reach(member: str, ballots: Sequence[Ballot], weights: dict[str, float]) -> float:
    strongest = [abs(ballot.vote(member, weights)).max() for ballot in ballots]
    return round(float(np.percentile(strongest, _REACH_PERCENTILE)), 4)


def _batches(cases: Sequence[Case], names: list[str]) -> list[_Batch]:
    groups = defaultdict(list)
    for ballot, key in cases:
        ranks = ballot.ranks(key)
        count = len(ballot.labels)
        if np.isfinite(ballot.size_prior[len(ranks)]):  # Else the key contradicts the stem.
            absent = np.zeros(2 * count + 1)
            features = np.array([ballot.features.get(name, absent) for name in names]).T
            observed = features[[*ranks, count + len(ranks)]].sum(0)
            groups[count].append((features, ballot.size_prior, observed))
    columns = (map(np.array, zip(*group, strict=True)) for group in groups.values())
    return [_Batch(features, priors, observed.sum(0)) for features, priors, observed in columns]


def cross_fit(
    cases: Sequence[Case], defaults: dict[str, float], costly: Sequence[str] = ()
) -> list[Fit]:
    """For each case, a fit that has not seen it."""
    folds = [
        fit([case for n, case in enumerate(cases) if n % _FOLDS != fold], defaults, costly)
        for fold in range(min(_FOLDS, len(cases)))
    ]
    return [folds[n % _FOLDS] for n in range(len(cases))]


def choose(ballot: Ballot, fitted: Fit, metric: Metric) -> Labels:
    return ballot.choice(ballot.best(ballot.distribution(fitted), metric))
