from potard.agent.state import State
from potard.records import Update
from potard.tools.question_type import detect
from potard.tools.toolbox import Toolbox


def detect_type(state: State, _tools: Toolbox) -> Update:
    """Tell how many options the question expects, and whether the true or the false ones."""
    return Update(detection=detect(state.question))
