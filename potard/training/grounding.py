"""Fits the shipped ranking of paths: `python -m potard.training.grounding FILE...`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from potard.agent.kg import Inquiry
from potard.batch.kg_scoring import rates
from potard.config import load_settings
from potard.exams.open_questions import OpenQuestion, read_open_questions
from potard.exams.scoring import Figure
from potard.home import Home
from potard.stores.graph.vocabulary import local_name
from potard.tools.kg.ranking import WEIGHTS_FILE, Candidate
from potard.tools.linear import ship
from potard.tools.sets import Array
from potard.tools.toolbox import Toolbox

Case = tuple[list[Candidate], Array]
"""A question's candidates, and the F1 of each."""

_PENALTY = 0.3
_FOLDS = 5


def case_of(tools: Toolbox, question: OpenQuestion) -> Case:
    def f1(candidate: Candidate) -> float:
        # Right answers from an entity that the gold query does not name are luck.
        if local_name(candidate.path.link.entity) not in question.sparql:
            return 0
        terms = [row[0] for row in tools.kg.select(candidate.query)]
        return rates(question.key, tools.kg.values(terms))[2]

    candidates = Inquiry(tools, question.text).candidates()
    return candidates, np.array([*map(f1, candidates)])


def fit(cases: Sequence[Case]) -> dict[str, float]:
    """The weights under which each question's best candidates are likeliest."""
    names = sorted({name for candidates, _ in cases for c in candidates for name in c.features})
    usable = [
        (
            np.array([[c.features.get(name, 0) for name in names] for c in candidates]),
            f1 == f1.max(),
        )
        for candidates, f1 in cases
        if f1.any()
    ]

    def loss(weights: Array) -> tuple[float, Array]:
        total, gradient = _PENALTY / 2 * weights @ weights, _PENALTY * weights
        for features, best in usable:
            scores = features @ weights
            total += logsumexp(scores) - logsumexp(scores[best])
            gradient += softmax(scores) @ features - softmax(scores[best]) @ features[best]
        return float(total), gradient

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def cross_validate(cases: Sequence[Case]) -> list[float]:
    folds = [fit([c for n, c in enumerate(cases) if n % _FOLDS != fold]) for fold in range(_FOLDS)]
    return [
        float(f1[np.argmax([c.score(folds[n % _FOLDS]) for c in candidates])]) if candidates else 0
        for n, (candidates, f1) in enumerate(cases)
    ]


if __name__ == "__main__":
    toolbox = Toolbox(load_settings(Home.locate(), flags={"preset": "quick"}), Home.locate())
    files = {name: read_open_questions(Path(name)) for name in sys.argv[1:]}
    every = [case_of(toolbox, question) for questions in files.values() for question in questions]
    ship(fit(every), WEIGHTS_FILE)
    outcomes = zip(cross_validate(every), (f1.max(initial=0) for _, f1 in every), strict=True)
    for name, questions in files.items():
        chosen, best = zip(*(next(outcomes) for _ in questions), strict=True)
        print(f"{name}: cross-validated {Figure.mean(chosen)}, at best {Figure.mean(best)}")
