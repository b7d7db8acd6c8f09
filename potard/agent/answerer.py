"""The graph with its tools: what answers questions, here or on a Ray worker."""

import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from potard.agent.panel import Panel
from potard.agent.state import Input
from potard.agent.strategy import Strategies, Strategy
from potard.errors import PotardError, QuestionError
from potard.exams.question import Question, QuestionType
from potard.records import Answer, Step, Trace
from potard.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from potard.agent.graph import Graph

Watcher = Callable[[str, Sequence[Step]], object]
"""Called as each node starts, with its name and the steps so far."""


class Answerer:
    def __init__(self, tools: Toolbox, strategies: Mapping[str, Strategy] | None = None) -> None:
        self.tools = tools
        self.strategies = Strategies(strategies)
        self.panel = Panel(tools, self.strategies)
        self.routed = {name for kind in QuestionType for name in self.panel.members(kind)}

    def variant(self, **changes: object) -> "Answerer":
        """The same loaded models and stores, with other strategies or decision settings."""
        return Answerer(self.tools.variant(**changes), self.strategies.given)

    @cached_property
    def graph(self) -> "Graph":
        from potard.agent.graph import build_graph  # LangGraph takes half a second to import.

        return build_graph(self.panel)

    def trace(
        self, question: Question, after: Sequence[Step] = (), watch: Watcher | None = None
    ) -> Trace:
        """Answer a question, from the start or `after` some steps.

        Its own failure is a `failed` answer; a faulty set-up raises.
        """
        steps = list(after)
        try:
            for task in self._tasks(question, after):
                if "result" in task:
                    steps += task["result"].get("steps", [])
                elif watch:
                    watch(task["name"], tuple(steps))
        except QuestionError as error:
            return failure(question, str(error), steps)
        except PotardError:
            raise
        except Exception as error:  # A strategy is anyone's code, and the run must go on.
            *_, frame = traceback.extract_tb(error.__traceback__)
            place = f"{Path(frame.filename).name}, line {frame.lineno}"
            return failure(question, f"{type(error).__name__}: {error} ({place})", steps)
        assert steps[-1].update.answer is not None
        return Trace(question=question, steps=steps, answer=steps[-1].update.answer)

    def explained(self, question: Question, steps: Sequence[Step]) -> Trace:
        """Go on from a question's choice to its `explain` step."""
        before = [step for step in steps if step.node != "explain"]
        explained = self.variant(explain=True).trace(question, before)
        if explained.answer.error:
            raise QuestionError(explained.answer.error)
        return explained

    def _tasks(self, question: Question, after: Sequence[Step]) -> Iterator[Any]:
        """LangGraph's events as each node starts and ends."""
        if not after:
            return self.graph.stream(Input(question=question), stream_mode="tasks")
        from potard.agent.checkpoint import resumed

        return resumed(self.graph, question, after)


def failure(question: Question, error: str, steps: list[Step]) -> Trace:
    answer = Answer(id=question.id, status="failed", error=error)
    return Trace(question=question, steps=steps, answer=answer)
