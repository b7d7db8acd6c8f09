from potard.agent.state import State
from potard.agent.strategy import Strategy
from potard.records import Scores
from potard.tools.language.recorded import Request
from potard.tools.replies import read_choice
from potard.tools.toolbox import Toolbox

_REPLY_TOKENS = 32


def direct(state: State, tools: Toolbox) -> Scores:
    """Show the model the whole question, and read which options it names."""
    question, detected = state.question, state.detected
    values = dict(question) | {"type": detected.type.value, "language": detected.language}
    evidence = state.evidence(tools.settings.evidence_characters)
    (reply,) = tools.model.generate(
        [Request(tools.prompts["direct"], values, evidence)], _REPLY_TOKENS
    )
    choice = read_choice(reply, question.options)
    named = {label: float(label in choice) for label in question.options} if choice else {}
    return Scores(about="chosen", values=named)


strategy = Strategy(direct)
