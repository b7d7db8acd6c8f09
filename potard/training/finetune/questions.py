"""Keyed questions as training items."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel

from potard.agent.nodes.detect_type import detect_type
from potard.agent.nodes.reformulate import reformulate
from potard.agent.nodes.retrieve import retrieve
from potard.agent.state import State
from potard.batch.report import mark, report_on
from potard.errors import PotardError
from potard.exams.claims import Claims
from potard.exams.formats import read_exam
from potard.exams.identity import origin
from potard.exams.question import Exam, Question
from potard.exams.scoring import METRICS, Figure
from potard.tools.toolbox import Toolbox
from potard.training.finetune.job import Figures, Job


class Keyed(BaseModel):
    question: Question
    key: list[str]

    @cached_property
    def group(self) -> str:
        return origin(self.question)

    def truths(self, state: State) -> dict[str, bool]:
        """Whether each claim is true, which for a negative question is not being chosen."""
        selected = Claims.of(self.question).selected(frozenset(self.key))
        return {label: chosen != state.detected.type.negative for label, chosen in selected.items()}


def read_keyed(_job: Job, path: Path) -> list[Keyed]:
    exam = read_exam(path)
    if not exam.keys:
        raise PotardError(f"There is no key to train on in {exam.name}.")
    return [
        Keyed(question=q, key=sorted(exam.keys[q.id])) for q in exam.questions if q.id in exam.keys
    ]


def as_exam(items: Sequence[Keyed]) -> Exam:
    questions = (item.question.model_copy(update={"id": str(n)}) for n, item in enumerate(items))
    return Exam("", tuple(questions), {str(n): frozenset(item.key) for n, item in enumerate(items)})


def prepared(job: Job, items: Sequence[Keyed], tools: Toolbox) -> Iterator[tuple[Keyed, State]]:
    """Each question's state as a strategy would get it, made by the graph's own nodes."""
    nodes = [detect_type, retrieve, *[reformulate] * (job.variant == "binary")]
    for done, item in enumerate(items):
        job.progress("Preparing questions", done, len(items))
        state = State(question=item.question)
        for node in nodes:
            state = state.model_copy(update=node(state, tools).changes())
        yield item, state


def graph_setup(job: Job) -> object:
    """All that `prepared` states, and the prompts made from them, depend on."""
    tools = job.tools
    settings, task = tools.settings, (job.kind, job.variant)
    names = {"evidence_characters", "context_tokens", "retrieval", "embedder"}
    setup: list[object] = [settings.model_dump(include=names), tools.prompts.revision]
    setup += [tools.library.state, tools.kg_state] * settings.retrieval.enabled
    if task == ("lora", "direct") and settings.examples:
        setup += [settings.examples, tools.precedents.state]
    if task == ("nli", "binary"):
        setup.append(tools.model.model.revision)
    return setup


def marks(job: Job, items: Sequence[Keyed]) -> Figures:
    """The model's marks as the only strategy, through the graph."""
    is_judge = (job.kind, job.variant) == ("nli", "binary")
    changes = {"strategy": "binary", "judge": "nli"} if is_judge else {"strategy": job.kind}
    answerer, exam, answers = job.answerer.variant(explain=False, **changes), as_exam(items), {}
    for done, question in enumerate(exam.questions):
        job.progress("Answering", done, len(items))
        answers[question.id] = answer = answerer.trace(question).answer
        if answer.error:
            raise PotardError(f"{job.kind} is trained, but could not be scored: {answer.error}")
    report = report_on(mark(exam, answers))
    return {name: Figure(getattr(report, name), *report.intervals[name]) for name in METRICS}
