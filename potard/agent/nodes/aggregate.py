from potard.agent.state import State
from potard.exams.question import QuestionType
from potard.records import Answer, Scores, Update
from potard.tools.toolbox import Toolbox

_EDGE = 1e-6


def aggregate(state: State, tools: Toolbox) -> Update:
    """Turn the strategy's scores into a choice, which is never empty unless they are."""
    kind = state.detected.type
    strategy = tools.settings.strategy_for(kind)
    chances = _chances(state.scores[strategy], kind)
    answer = Answer(
        id=state.question.id,
        status="ok" if chances else "unreadable",
        type=kind,
        strategy=strategy,
        choice=_papers_rule(chances, kind) if chances else [],
        probabilities={label: round(chance, 4) for label, chance in chances.items()},
        evidence={label: found.kept[0] for label, found in state.retrievals.items() if found.kept},
        seconds=round(sum(step.seconds for step in state.steps), 3),
    )
    return Update(answer=answer)


def _chances(scores: Scores, kind: QuestionType) -> dict[str, float]:
    """The chance that each option belongs in the answer."""
    flip = scores.about == "truth" and kind.negative
    chances = {
        label: 1 - value if flip else value for label, value in sorted(scores.values.items())
    }
    if not kind.single:
        return chances
    # Given that exactly one option belongs, each does in proportion to its odds.
    odds = {label: (chance + _EDGE) / (1 - chance + _EDGE) for label, chance in chances.items()}
    return {label: value / sum(odds.values()) for label, value in odds.items()}


def _papers_rule(chances: dict[str, float], kind: QuestionType) -> list[str]:
    """The likeliest option; for several answers, all those above one half."""
    above = [] if kind.single else [label for label in chances if chances[label] > 0.5]
    return above or [max(chances, key=chances.__getitem__)]
