import math

from potard.agent.state import State
from potard.agent.strategy import Strategy
from potard.records import Scores
from potard.tools.precedents.statement import style
from potard.tools.toolbox import Toolbox

# About the slope that fitting finds on FrenchMedMCQA train.
_SLOPE = 3


def precedent(state: State, tools: Toolbox) -> Scores:
    """Score each option by the true and false statements like it in learned papers."""
    claims, index = state.claims, tools.precedent_index
    if index is None:
        return Scores(about="truth", values=dict.fromkeys(claims, 0.5))
    judged = index.judge(state.question, state.detected.topic, list(claims.values()))
    findings = dict(zip(claims, judged, strict=True))
    margins = {k: found.signals["for"] - found.signals["against"] for k, found in findings.items()}
    return Scores(
        about="truth",
        values={label: 1 / (1 + math.exp(-_SLOPE * margin)) for label, margin in margins.items()},
        signals=Scores.by_signal({k: findings[k].signals | style(claims[k]) for k in claims}),
        citations={label: found.citation for label, found in findings.items() if found.citation},
        left_out=index.knows(state.question),
    )


strategy = Strategy(precedent, uses_model=False, weight=0.5)
