"""The graph with its tools: what answers questions, here or on a Ray worker."""

import hashlib
from collections.abc import Mapping
from functools import cached_property

from potard.agent.graph import Graph, build_graph
from potard.agent.panel import Panel
from potard.agent.strategy import Strategies, Strategy
from potard.errors import PotardError, QuestionError
from potard.exams.question import Question, QuestionType
from potard.records import Answer, Step, Trace
from potard.tools.language.local import LocalModel
from potard.tools.toolbox import Toolbox


class Answerer:
    def __init__(self, tools: Toolbox, strategies: Mapping[str, Strategy] | None = None) -> None:
        self.tools = tools
        self.strategies = Strategies(strategies)
        self.panel = Panel(tools, self.strategies)
        self._routed = {name for kind in QuestionType for name in self.panel.members(kind)}

    def variant(self, **changes: object) -> "Answerer":
        """The same loaded models and stores, with other strategies or decision settings."""
        return Answerer(self.tools.variant(**changes), self.strategies.given)

    @cached_property
    def graph(self) -> Graph:
        return build_graph(self.tools, self.strategies)

    def trace(self, question: Question) -> Trace:
        """Answer a question. Its own failure is a `failed` answer; a faulty set-up raises."""
        steps: list[Step] = []
        try:
            for update in self.graph.stream({"question": question}, stream_mode="updates"):  # type: ignore[call-overload]
                steps += [step for changes in update.values() for step in changes["steps"]]
        except QuestionError as error:
            return failure(question, str(error), steps)
        except PotardError:
            raise
        except Exception as error:  # A strategy is anyone's code, and the run must go on.
            return failure(question, f"{type(error).__name__}: {error}", steps)
        assert steps[-1].update.answer is not None
        return Trace(question=question, steps=steps, answer=steps[-1].update.answer)

    def prepare(self) -> tuple[dict[str, str], list[str]]:
        """Find the models in use. Returns the revision of all that decides answers, and notes."""
        tools = self.tools
        revisions = {"prompts": tools.prompts.revision}
        placements = []
        if state := tools.precedents.state:
            fits = hashlib.sha256(repr(tools.precedents.fits()).encode()).hexdigest()[:12]
            revisions["precedents"] = f"{state} {fits}"
        if tools.has_evidence:
            tools.vectors.check()
            placements.append(tools.embedder_placement)
            revisions |= {"library": str(tools.library.state), "embedder": placements[0].revision}
        if any(self.strategies[name].uses_model for name in self._routed):
            model = tools.model.model
            revisions["model"] = model.revision
            placements += [model.placement] if isinstance(model, LocalModel) else []
        return revisions, [placement.note for placement in placements if placement.note]


def failure(question: Question, error: str, steps: list[Step]) -> Trace:
    answer = Answer(id=question.id, status="failed", error=error)
    return Trace(question=question, steps=steps, answer=answer)
