from potard.agent.state import State
from potard.records import Retrieval, Update
from potard.tools.toolbox import Toolbox


def retrieve(state: State, tools: Toolbox) -> Update:
    """Find evidence for each option: the graph's facts, then the library's sentences."""
    if not tools.has_library and not tools.has_facts:
        return Update(retrievals={})
    claims, detected = state.claims, state.detected
    texts = list(claims.values())
    found = [Retrieval(query=text) for text in texts]
    if tools.has_library:
        floor = tools.settings.retrieval.floor_for(detected.type)
        found = tools.search(detected.topic, texts, floor)
    if tools.has_facts:
        from potard.tools.kg.facts import connecting

        stem = f"{detected.topic} {state.question.context or ''}"
        facts = connecting(tools.own_kg, stem, texts)
        found = [own.led_by(its) for own, its in zip(found, facts, strict=True)]
    return Update(retrievals=dict(zip(claims, found, strict=True)))
