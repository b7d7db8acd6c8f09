from typing import Any

from potard.agent.citing import best_evidence, by_option
from potard.agent.panel import Panel
from potard.agent.state import State
from potard.exams.claims import Claims
from potard.exams.question import Labels, QuestionType
from potard.exams.scoring import OBJECTIVES
from potard.records import Answer, Update
from potard.tools.ensemble import Ballot
from potard.tools.toolbox import Toolbox

_LEAST_FITTED_QUESTIONS = 50


def aggregate(panel: Panel, state: State, tools: Toolbox) -> Update:
    """Turn the strategies' scores into a choice, which is empty only if they are unreadable."""
    claims = Claims.of(state.question)
    scores = state.scores.values()
    # Members with no opinion do not make up for one whose reply was unreadable.
    opinions = [set(votes.values.values()) for votes in scores]
    is_readable = all(opinions) or any(len(opinion) > 1 for opinion in opinions)
    answer = Answer(
        id=state.question.id,
        status="ok" if is_readable else "unreadable",
        type=state.detected.type,
        strategy=tools.settings.strategy_for(state.detected.type),
        evidence=best_evidence(state),
        precedents=by_option(
            {k: c for votes in scores for k, c in votes.citations.items()}, claims
        ),
        left_out=any(votes.left_out for votes in scores),
        seconds=round(sum(step.seconds for step in state.steps), 3),
        **(_decide(panel, state, has_evidence=bool(state.evidence())) if is_readable else {}),
    )
    return Update(answer=answer)


def _decide(panel: Panel, state: State, *, has_evidence: bool) -> dict[str, Any]:
    ballot = Ballot(state.question, state.detected, state.scores)
    fit = panel.fit(state.detected)
    distribution = ballot.distribution(fit)
    chances = ballot.probabilities(distribution)
    if metric := OBJECTIVES.get(panel.tools.settings.objective):
        choice = ballot.choice(ballot.best(distribution, metric))
    else:
        choice = _papers_rule(_own_chances(state) or chances, state.detected.type)
    confidence = distribution.chance(ballot.ranks(choice))
    calibrated = fit.questions >= _LEAST_FITTED_QUESTIONS
    return {
        "choice": sorted(choice),
        "probabilities": {label: round(chance, 4) for label, chance in chances.items()},
        "confidence": round(confidence, 4),
        "calibrated": calibrated,
        "guess": confidence <= 0.5 or state.question.picture or not (calibrated or has_evidence),
    }


def _own_chances(state: State) -> dict[str, float] | None:
    """A lone strategy's scores of the options, as chances of belonging in the answer."""
    scores, *others = state.scores.values()
    if others or scores.values.keys() != state.question.options.keys():
        return None
    flip = scores.about == "truth" and state.detected.type.negative
    return {label: 1 - value if flip else value for label, value in sorted(scores.values.items())}


def _papers_rule(chances: dict[str, float], kind: QuestionType) -> Labels:
    """The likeliest option; for several answers, all those above one half."""
    above = [] if kind.single else [label for label in chances if chances[label] > 0.5]
    return frozenset(above or [max(chances, key=chances.__getitem__)])
