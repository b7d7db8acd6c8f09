"""What the graph knows of a question as it goes."""

import operator
from collections.abc import Iterable
from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from potard.exams.claims import Claims
from potard.exams.formats import parse_question
from potard.exams.question import Question
from potard.records import Answer, Detection, Evidence, Retrieval, Rewrite, Scores, Step


def as_question(question: str | Question) -> Question:
    """Text is read as one pasted question."""
    return parse_question(question) if isinstance(question, str) else question


class Input(BaseModel):
    """A `Question`, its fields, or its pasted text."""

    question: Annotated[Question, BeforeValidator(as_question)]


class State(Input):
    detection: Detection | None = None
    retrievals: dict[str, Retrieval] = {}
    rewrites: dict[str, Rewrite] = {}
    scores: Annotated[dict[str, Scores], operator.or_] = {}
    """By strategy."""
    answer: Answer | None = None
    steps: Annotated[list[Step], operator.add] = []

    @property
    def detected(self) -> Detection:
        """The detection, for the nodes after the first."""
        assert self.detection is not None
        return self.detection

    @property
    def claims(self) -> dict[str, str]:
        """What to judge true or false: the options, or the numbered statements they combine."""
        return Claims.of(self.question).texts

    def evidence(self, labels: Iterable[str] | None = None) -> list[Evidence]:
        """The evidence of some or all options, best first."""
        found = [
            (rank, evidence)
            for label in labels or self.retrievals
            if label in self.retrievals
            for rank, evidence in enumerate(self.retrievals[label].kept)
        ]
        # Every option's best sentence comes before any option's second best.
        chosen: dict[str, Evidence] = {}
        for _, evidence in sorted(found, key=lambda pair: (pair[0], -pair[1].relevance)):
            chosen.setdefault(evidence.text, evidence)
        return list(chosen.values())

    @classmethod
    def after(cls, question: Question, steps: Iterable[Step]) -> "State":
        """The state that a trace's first steps led to."""
        state = cls(question=question)
        for step in steps:
            changes = step.update.changes()
            changes["scores"] = state.scores | changes.get("scores", {})
            state = state.model_copy(update=changes | {"steps": [*state.steps, step]})
        return state
