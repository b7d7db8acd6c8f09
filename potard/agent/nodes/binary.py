from potard.agent.nodes import nli
from potard.agent.state import State
from potard.agent.strategy import Strategy
from potard.records import Scores
from potard.tools.classifier.reading import Reading
from potard.tools.judge import judge
from potard.tools.language.recorded import Request
from potard.tools.toolbox import Toolbox


def binary(state: State, tools: Toolbox) -> Scores:
    """Ask each rewritten option as a yes/no question, beside that option's evidence."""
    if tools.settings.judge == "nli":
        return nli.entailed(
            tools, readings(state, tools, has_evidence=tools.trained["nli"].evidence)
        )
    return judge(tools.model, requests(state, tools))


def requests(state: State, tools: Toolbox) -> dict[str, Request]:
    shared = {"language": state.detected.language, "context": state.question.context}
    return {
        label: Request(
            tools.prompts["binary"],
            shared | {"question": rewrite.used},
            state.evidence([label]),
        )
        for label, rewrite in state.rewrites.items()
    }


def readings(state: State, tools: Toolbox, *, has_evidence: bool) -> dict[str, Reading]:
    """The same questions, for an encoder."""
    return {
        label: Reading(nli.grounds(state, tools, label, has_evidence=has_evidence), rewrite.used)
        for label, rewrite in state.rewrites.items()
    }


strategy = Strategy(
    binary, uses_rewrites=True, trained=lambda settings: "nli" if settings.judge == "nli" else None
)
