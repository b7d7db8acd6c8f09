from potard.agent.state import State
from potard.records import Retrieval, Update
from potard.tools.toolbox import Toolbox


def retrieve(state: State, tools: Toolbox) -> Update:
    """Find evidence for each option: the graph's facts, then the library's sentences."""
    if not tools.has_library and not tools.has_facts:
        return Update(retrievals={})
    claims, detected = state.claims, state.detected
    # One query per option: a single query tends to return passages about only one of them.
    queries = [f"{detected.topic} {claim}".strip() for claim in claims.values()]
    found = [Retrieval(query=query) for query in queries]
    if tools.has_library:
        found = tools.search(queries, tools.settings.retrieval.floor_for(detected.type))
    if tools.has_facts:
        from potard.tools.kg.facts import connecting

        stem = f"{detected.topic} {state.question.context or ''}"
        facts = connecting(tools.own_kg, stem, list(claims.values()))
        found = [own.led_by(its) for own, its in zip(found, facts, strict=True)]
    return Update(retrievals=dict(zip(claims, found, strict=True)))
