"""A strategy that asks the language model, with a prompt of its own."""

from pathlib import Path

from potard import Request, Scores, State, Strategy, Template, Toolbox, judge

PROMPT = Template(Path(__file__).with_suffix(".toml"))


def examiner(state: State, tools: Toolbox) -> Scores:
    """Ask of each option, beside its own evidence, whether an examiner would accept it."""
    topic = state.detected.topic
    requests = {
        label: Request(PROMPT, {"topic": topic, "option": text}, state.evidence([label]))
        for label, text in state.claims.items()
    }
    return judge(tools.model, requests)


strategy = Strategy(examiner)
