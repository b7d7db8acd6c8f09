"""The graph's wiring."""

from functools import partial
from typing import Any

import langsmith
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from potard.agent.node import Node
from potard.agent.nodes.aggregate import aggregate
from potard.agent.nodes.detect_type import detect_type
from potard.agent.nodes.explain import explain
from potard.agent.nodes.reformulate import reformulate
from potard.agent.nodes.retrieve import retrieve
from potard.agent.nodes.route import route
from potard.agent.panel import Panel
from potard.agent.state import Input, State
from potard.agent.strategy import Strategies
from potard.agent.tracing import traced
from potard.errors import QuestionError
from potard.records import Scores, Update
from potard.tools.toolbox import Toolbox

Graph = CompiledStateGraph[State, None, Input, State]


def build_graph(panel: Panel) -> Graph:
    # LANGSMITH_TRACING, set for some other program, would upload the user's questions.
    langsmith.configure(enabled=False)

    tools, strategies = panel.tools, panel.strategies
    nodes: dict[str, Node] = {
        "detect_type": detect_type,
        "retrieve": retrieve,
        "reformulate": reformulate,
        **{name: partial(_score, strategies, name) for name in strategies.names},
        "aggregate": partial(aggregate, panel),
        "explain": explain,
    }
    graph = StateGraph(State, input_schema=Input)
    for name, node in nodes.items():
        graph.add_node(name, partial(_traced, name, node, tools), input_schema=State)

    graph.add_edge(START, "detect_type")
    graph.add_edge("detect_type", "retrieve")
    onward = partial(route, panel)
    voters = strategies.names
    graph.add_conditional_edges("retrieve", onward, ["reformulate", *voters])
    graph.add_conditional_edges("reformulate", onward, voters)
    for name in voters:
        graph.add_conditional_edges(name, onward, ["reformulate", *voters, "aggregate"])
    graph.add_conditional_edges("aggregate", partial(_after_choice, tools), ["explain", END])
    graph.add_edge("explain", END)
    return graph.compile(name="potard")


def _after_choice(tools: Toolbox, _state: State) -> str:
    return "explain" if tools.settings.explain else END


def _score(strategies: Strategies, name: str, state: State, tools: Toolbox) -> Update:
    scores = strategies[name].score(state, tools)
    if not isinstance(scores, Scores):
        raise QuestionError(f'The strategy "{name}" must return a potard.Scores.')
    expected = (state.question.options.keys(), state.claims.keys())
    columns = (scores.values, *scores.signals.values())
    if scores.values and not any(all(c.keys() == labels for c in columns) for labels in expected):
        raise QuestionError(f'The strategy "{name}" must score every option, or none.')
    return Update(scores={name: scores})


def _traced(name: str, node: Node, tools: Toolbox, state: State) -> dict[str, Any]:
    step = traced(name, lambda: node(state, tools))
    return step.update.changes() | {"steps": [step]}
