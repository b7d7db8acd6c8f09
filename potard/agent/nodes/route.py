from potard.agent.panel import Panel
from potard.agent.state import State
from potard.exams.scoring import OBJECTIVES
from potard.tools.ensemble import Ballot


def route(panel: Panel, state: State) -> str:
    """The next strategy that should vote, after the rewriting that it may need."""
    waiting = [name for name in panel.members(state.detected.type) if name not in state.scores]
    if not waiting or _is_settled(panel, state, waiting):
        return "aggregate"
    needs_rewrites = panel.strategies[waiting[0]].uses_rewrites and not state.rewrites
    return "reformulate" if needs_rewrites else waiting[0]


def _is_settled(panel: Panel, state: State, waiting: list[str]) -> bool:
    """Whether the choice would stand against the whole reach of the waiting members."""
    settings = panel.tools.settings
    if not settings.ensemble.skip or settings.objective not in OBJECTIVES or panel.cheap(waiting):
        return False
    fit = panel.fit(state.detected)
    if not state.scores or not fit.reach.keys() >= set(waiting):
        return False
    ballot = Ballot(state.question, state.detected, state.scores)
    metric = OBJECTIVES[settings.objective]
    distribution = ballot.distribution(fit)
    choice = ballot.best(distribution, metric)
    reach = sum(fit.reach[name] for name in waiting)
    return ballot.best(ballot.against(choice, distribution, reach), metric) == choice
