from potard.agent.state import State
from potard.records import Update
from potard.tools.toolbox import Toolbox


def retrieve(state: State, tools: Toolbox) -> Update:
    """Find evidence for each option."""
    if not tools.has_evidence:
        return Update(retrievals={})
    claims, detected = state.claims, state.detected
    # One query per option: a single query tends to return passages about only one of them.
    queries = [f"{detected.topic} {claim}".strip() for claim in claims.values()]
    found = tools.search(queries, tools.settings.retrieval.floor_for(detected.type))
    return Update(retrievals=dict(zip(claims, found, strict=True)))
