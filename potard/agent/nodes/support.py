from potard.agent.state import State
from potard.agent.strategy import Strategy
from potard.records import Retrieval, Scores
from potard.tools.cooccurrence import cooccurrence
from potard.tools.toolbox import Toolbox


def support(state: State, tools: Toolbox) -> Scores:
    """Score each option by its closest sentence in the library, and by co-occurrence."""
    claims = state.claims
    if not tools.has_library and not state.evidence():
        return Scores(about="truth", values=dict.fromkeys(claims, 0.5))
    measures = cooccurrence(tools.library, state.detected.topic, list(claims.values()))
    return Scores(
        about="truth",
        values={label: _relevance(state.retrievals[label]) for label in claims},
        signals=Scores.by_signal(dict(zip(claims, measures, strict=True))),
    )


def _relevance(retrieval: Retrieval) -> float:
    found = [*retrieval.kept, *(dropped.evidence for dropped in retrieval.dropped)]
    return min(max([0.05, *(evidence.relevance for evidence in found)]), 0.95)


strategy = Strategy(support, uses_model=False, weight=0.5)
