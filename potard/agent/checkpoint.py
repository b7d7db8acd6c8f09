"""Having the graph go on from some steps of a trace."""

from collections.abc import Iterator, Sequence
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

import potard.records
from potard.agent.graph import Graph
from potard.agent.state import State
from potard.exams.question import Question
from potard.records import Step


def resumed(graph: Graph, question: Question, after: Sequence[Step]) -> Iterator[Any]:
    # A checkpoint made from the steps: to the graph, the last of them has just run.
    kept = [value for value in vars(potard.records).values() if isinstance(value, type)]
    saver = InMemorySaver(serde=JsonPlusSerializer(allowed_msgpack_modules=kept))
    graph = graph.builder.compile(saver)
    state = dict(State.after(question, after))
    thread = graph.update_state({"configurable": {"thread_id": "replay"}}, state, after[-1].node)
    return graph.stream(None, thread, stream_mode="tasks")
