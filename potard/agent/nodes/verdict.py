from potard.agent.state import State
from potard.agent.strategy import Strategy
from potard.records import Scores
from potard.tools.judge import judge
from potard.tools.language.recorded import Request
from potard.tools.toolbox import Toolbox


def verdict(state: State, tools: Toolbox) -> Scores:
    """Ask whether each option is true of the stem's topic, all in one pass."""
    detected = state.detected
    shared = {
        "language": detected.language,
        "context": state.question.context,
        "topic": detected.topic,
    }
    # The options share their evidence: it is read once, and their scores stay comparable.
    evidence = state.evidence()
    requests = {
        label: Request(tools.prompts["verdict"], shared | {"option": option}, evidence)
        for label, option in state.claims.items()
    }
    return judge(tools.model, requests)


strategy = Strategy(verdict)
