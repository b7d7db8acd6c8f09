from potard.agent.state import State
from potard.agent.strategy import Strategy
from potard.records import Scores
from potard.tools.judge import judge
from potard.tools.language.recorded import Request
from potard.tools.toolbox import Toolbox


def verdict(state: State, tools: Toolbox) -> Scores:
    """Ask whether each option is true of the stem's topic, all in one pass."""
    return judge(tools.model, requests(state, tools))


def requests(state: State, tools: Toolbox) -> dict[str, Request]:
    detected = state.detected
    shared = {
        "language": detected.language,
        "context": state.question.context,
        "topic": detected.topic,
    }
    # The options share their evidence: it is read once, and their scores stay comparable.
    evidence = state.evidence()
    return {
        label: Request(tools.prompts["verdict"], shared | {"option": option}, evidence)
        for label, option in state.claims.items()
    }


strategy = Strategy(verdict)
