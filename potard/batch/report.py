"""Scoring a run, or a file of choices, against an exam's keys."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from pydantic import BaseModel

from potard.errors import PotardError
from potard.exams.formats import deft, read_exam
from potard.exams.question import Exam, Labels, QuestionType
from potard.exams.scoring import METRICS, interval, macro_f1, percent
from potard.records import Answer
from potard.stores.runs import Run
from potard.text import read_text
from potard.tools.question_type import detect


class Marks(BaseModel):
    """Percentages, with each one's bootstrap 95% interval."""

    questions: int
    emr: float
    hamming: float
    exam_points: float
    intervals: dict[str, tuple[float, float]]


class Report(Marks):
    by_type: dict[QuestionType, Marks]
    by_answers: dict[int, Marks]
    """By the number of right options."""
    count_accuracy: float
    count_macro_f1: float
    """With `count_accuracy`, DEFT's side task: telling how many options are right."""
    unanswered: dict[str, int]
    """Questions counted wrong, by cause: `unreadable`, `failed` or `missing`."""
    unkeyed: int
    """Questions left out for want of a key."""
    seconds_per_question: float | None


@dataclass(frozen=True)
class Marked:
    """A keyed question and its choice."""

    id: str
    type: QuestionType
    choice: Labels
    key: Labels
    answer: Answer | None

    def mark(self, metric: str) -> float:
        return METRICS[metric](self.choice, self.key)


def score(source: Run | str | Path, key: Exam | str | Path | None = None) -> Report:
    """Score a run against its own keys or `key`'s, or a DEFT file against `key`."""
    marked, unkeyed = read_marked(source, key)
    by_type, by_answers = defaultdict(list), defaultdict(list)
    for question in marked:
        by_type[question.type].append(question)
        by_answers[len(question.key)].append(question)
    counts = (
        [len(question.choice) for question in marked],
        [len(question.key) for question in marked],
    )
    seconds = [q.answer.seconds for q in marked if q.answer and q.answer.status != "failed"]
    return Report(
        **dict(_marks(marked)),
        by_type={kind: _marks(by_type[kind]) for kind in QuestionType if kind in by_type},
        by_answers={size: _marks(by_answers[size]) for size in sorted(by_answers)},
        count_accuracy=percent([a == b for a, b in zip(*counts, strict=True)]),
        count_macro_f1=macro_f1(*counts),
        unanswered=Counter(
            q.answer.status if q.answer else "missing" for q in marked if not q.choice
        ),
        unkeyed=unkeyed,
        seconds_per_question=round(mean(seconds), 2) if seconds else None,
    )


def read_marked(
    source: Run | str | Path, key: Exam | str | Path | None
) -> tuple[list[Marked], int]:
    """The keyed questions of a run or DEFT file, and how many have no key."""
    keyed = key if isinstance(key, Exam | None) else read_exam(key)
    path = source.folder if isinstance(source, Run) else Path(source)
    answers: Mapping[str, Answer] = {}
    if path.is_dir():
        run = Run(path)
        exam, answers = run.exam(), run.answers()
        choices = {name: frozenset(answer.choice) for name, answer in answers.items()}
        keys = _keys_for(exam, keyed) if keyed else exam.keys
    else:
        text = read_text(path)
        if keyed is None:
            raise PotardError(f"To score {path}, name its exam with --key.")
        exam, keys = keyed, keyed.keys
        choices = deft.parse_choices(text, exam, str(path))
    marked = [
        Marked(
            q.id,
            ((answer := answers.get(q.id)) and answer.type) or detect(q).type,
            choices.get(q.id, frozenset()),
            keys[q.id],
            answer,
        )
        for q in exam.questions
        if q.id in keys
    ]
    if not marked:
        raise PotardError(f"No question of {path} has a key. Name a keyed exam with --key.")
    return marked, len(exam.questions) - len(marked)


def _keys_for(exam: Exam, keyed: Exam) -> dict[str, Labels]:
    """Ids such as "1" are in every exam, so the questions must match too."""
    options = {question.id: question.options for question in keyed.questions}
    for question in exam.questions:
        if options.get(question.id, question.options) != question.options:
            raise PotardError(f'Question "{question.id}" of {keyed.name} is not the run\'s.')
    return keyed.keys


def _marks(marked: list[Marked]) -> Marks:
    values = {metric: [question.mark(metric) for question in marked] for metric in METRICS}
    return Marks(
        questions=len(marked),
        **{metric: percent(values[metric]) for metric in METRICS},
        intervals={metric: interval(values[metric]) for metric in METRICS},
    )
