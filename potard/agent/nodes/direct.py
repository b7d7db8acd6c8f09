from potard.agent.state import State
from potard.agent.strategy import Strategy
from potard.prompts import Example
from potard.records import Scores
from potard.tools.language.recorded import Request
from potard.tools.replies import read_choice
from potard.tools.toolbox import Toolbox

_REPLY_TOKENS = 32


def direct(state: State, tools: Toolbox) -> Scores:
    """Show the model the whole question, and read which options it names."""
    question, detected = state.question, state.detected
    values = dict(question) | {"type": detected.type.value, "language": detected.language}
    evidence = state.evidence()
    request = Request(tools.prompts["direct"], values, evidence, _nearest_examples(state, tools))
    (reply,) = tools.model.generate([request], _REPLY_TOKENS)
    choice = read_choice(reply, question.options)
    named = {label: float(label in choice) for label in question.options} if choice else {}
    return Scores(about="chosen", values=named)


def _nearest_examples(state: State, tools: Toolbox) -> list[Example]:
    if not (tools.settings.examples and (index := tools.precedent_index)):
        return []
    nearest = index.nearest(state.question, state.detected, tools.settings.examples)
    return [
        Example(**dict(precedent.question), reply=", ".join(precedent.key).upper())
        for precedent in reversed(nearest)
    ]


strategy = Strategy(direct)
