from potard.agent.state import State
from potard.agent.strategy import Strategy
from potard.records import Scores
from potard.tools.toolbox import Toolbox


def support(state: State, _tools: Toolbox) -> Scores:
    """Score each option by the relevance of the closest sentence in the library."""
    values = dict.fromkeys(state.question.options, 0.0)
    for label, retrieval in state.retrievals.items():
        found = [*retrieval.kept, *(dropped.evidence for dropped in retrieval.dropped)]
        values[label] = min(max([0, *(evidence.relevance for evidence in found)]), 1)
    return Scores(about="truth", values=values)


strategy = Strategy(support, uses_model=False)
