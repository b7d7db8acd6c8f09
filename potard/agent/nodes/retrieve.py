from potard.agent.state import State
from potard.records import Update
from potard.tools.toolbox import Toolbox


def retrieve(state: State, tools: Toolbox) -> Update:
    """Find evidence for each option."""
    if not tools.has_evidence:
        return Update(retrievals={})
    options = state.question.options
    # One query per option: a single query tends to return passages about only one of them.
    queries = [f"{state.detected.topic} {option}".strip() for option in options.values()]
    found = tools.retriever.search(queries, tools.settings.retrieval.floor_for(state.detected.type))
    return Update(retrievals=dict(zip(options, found, strict=True)))
