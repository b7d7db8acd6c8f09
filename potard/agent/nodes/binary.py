from potard.agent.state import State
from potard.agent.strategy import Strategy
from potard.records import Scores
from potard.tools.judge import judge
from potard.tools.language.recorded import Request
from potard.tools.toolbox import Toolbox


def binary(state: State, tools: Toolbox) -> Scores:
    """Ask each rewritten option as a yes/no question, beside that option's evidence."""
    shared = {"language": state.detected.language, "context": state.question.context}
    requests = {
        label: Request(
            tools.prompts["binary"],
            shared | {"question": rewrite.used},
            state.evidence([label]),
        )
        for label, rewrite in state.rewrites.items()
    }
    return judge(tools.model, requests)


strategy = Strategy(binary, uses_rewrites=True)
