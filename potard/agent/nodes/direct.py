from typing import Any

from potard.agent.state import State
from potard.agent.strategy import Strategy
from potard.prompts import Example
from potard.records import Scores
from potard.text import letters
from potard.tools.language.recorded import RecordedModel, Request
from potard.tools.replies import read_choice
from potard.tools.toolbox import Toolbox

REPLY_TOKENS = 32


def direct(state: State, tools: Toolbox) -> Scores:
    """Show the model the whole question, and read which options it names."""
    return named(state, tools.model, request(state, tools))


def request(state: State, tools: Toolbox) -> Request:
    examples = _nearest_examples(state, tools)
    return Request(tools.prompts["direct"], whole(state), state.evidence(), examples)


def whole(state: State) -> dict[str, Any]:
    detected = state.detected
    return dict(state.question) | {"type": detected.type.value, "language": detected.language}


def named(state: State, model: RecordedModel, request: Request) -> Scores:
    options = state.question.options
    (reply,) = model.generate([request], REPLY_TOKENS)
    choice = read_choice(reply, options)
    values = {label: float(label in choice) for label in options} if choice else {}
    return Scores(about="chosen", values=values)


def _nearest_examples(state: State, tools: Toolbox) -> list[Example]:
    if not (tools.settings.examples and (index := tools.precedent_index)):
        return []
    nearest = index.nearest(state.question, state.detected, tools.settings.examples)
    return [
        Example(**dict(precedent.question), reply=letters(precedent.key))
        for precedent in reversed(nearest)
    ]


strategy = Strategy(direct)
