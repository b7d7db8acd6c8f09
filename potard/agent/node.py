"""What a node is."""

from collections.abc import Callable, Iterable

from potard.agent.state import State
from potard.records import Update
from potard.tools.toolbox import Toolbox

Node = Callable[[State, Toolbox], Update]


def through(nodes: Iterable[Node], state: State, tools: Toolbox) -> State:
    """Run some nodes apart from the graph, with no trace."""
    for node in nodes:
        state = state.model_copy(update=node(state, tools).changes())
    return state
