"""Keyed questions as training items."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from potard.agent.node import Node, through
from potard.agent.nodes.detect_type import detect_type
from potard.agent.nodes.reformulate import reformulate
from potard.agent.nodes.retrieve import retrieve
from potard.agent.state import State
from potard.batch.report import mark, report_on
from potard.batch.runner import answer_all
from potard.errors import PotardError
from potard.exams.claims import Claims
from potard.exams.formats import read_exam
from potard.exams.identity import origin
from potard.exams.question import Exam, Keyed
from potard.exams.scoring import METRICS, Figure
from potard.progress import tracked
from potard.tools.toolbox import Toolbox
from potard.training.finetune.job import Figures, Job


class KeyedItem(Keyed):
    @cached_property
    def group(self) -> str:
        return origin(self.question)

    def truths(self, state: State) -> dict[str, bool]:
        """Whether each claim is true, which for a negative question is not being chosen."""
        selected = Claims.of(self.question).selected(self.labels)
        return {label: chosen != state.detected.type.negative for label, chosen in selected.items()}


def read_keyed(_job: Job, path: Path) -> list[KeyedItem]:
    exam = read_exam(path)
    if not exam.keys:
        raise PotardError(f"There is no key to train on in {exam.name}.")
    return [KeyedItem(**dict(item)) for item in exam.keyed()]


def prepared(
    job: Job, items: Sequence[KeyedItem], tools: Toolbox
) -> Iterator[tuple[KeyedItem, State]]:
    """Each question's state as a strategy would get it, made by the graph's own nodes."""
    nodes: list[Node] = [detect_type, retrieve]
    if job.variant == "binary":
        nodes.append(reformulate)
    for item in tracked(job.progress, "Preparing questions", items):
        yield item, through(nodes, State(question=item.question), tools)


def graph_setup(job: Job) -> object:
    """All that `prepared` states, and the prompts made from them, depend on."""
    tools = job.tools
    settings, task = tools.settings, (job.kind, job.variant)
    names = {"evidence_characters", "context_tokens", "retrieval", "embedder"}
    setup: list[object] = [settings.model_dump(include=names), tools.prompts.revision]
    if settings.retrieval.enabled:
        setup += [tools.library.state, tools.kg_state]
    if task == ("lora", "direct") and settings.examples:
        setup += [settings.examples, tools.precedents.state]
    if task == ("nli", "binary"):
        setup.append(tools.model.model.revision)
    return setup


def marks(job: Job, items: Sequence[KeyedItem]) -> Figures:
    """The model's marks as the only strategy, through the graph."""
    is_judge = (job.kind, job.variant) == ("nli", "binary")
    changes = {"strategy": "binary", "judge": "nli"} if is_judge else {"strategy": job.kind}
    answerer = job.answerer.variant(explain=False, **changes)
    exam = Exam.of("", items)
    answers = answer_all(answerer, exam.questions, f"Scoring {job.kind}", job.progress)
    report = report_on(mark(exam, answers))
    return {name: Figure(getattr(report, name), *report.intervals[name]) for name in METRICS}
