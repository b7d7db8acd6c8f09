"""Scoring a run, or a file of choices, against an exam's keys."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from statistics import mean

from pydantic import BaseModel

from potard.documents.plain import read_text
from potard.errors import PotardError
from potard.exams.formats import deft, read_exam
from potard.exams.question import Exam, Labels, Question, QuestionType
from potard.exams.scoring import METRICS, calibration_error, interval, macro_f1, percent
from potard.records import Answer
from potard.stores.runs import Run
from potard.tools.question_type import detect

Source = str | PathLike[str]
"""A `Run`, or the path of one or of a file."""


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
    left_out: int
    """Questions that were themselves precedents, and were answered without their own."""
    calibration_error: dict[str, float]
    """From 0 to 1: of the `options`' probabilities, and of the answers' `confidence`."""
    seconds_per_question: float | None


@dataclass(frozen=True)
class Marked:
    """A keyed question and its choice."""

    question: Question
    type: QuestionType
    choice: Labels
    key: Labels
    answer: Answer | None = None

    def mark(self, metric: str) -> float:
        return METRICS[metric](self.choice, self.key)


def score(source: Source, key: Exam | Source | None = None) -> Report:
    """Score a run against its own keys or `key`'s, or a DEFT file against `key`."""
    return report_on(*read_marked(source, key))


def read_marked(source: Source, key: Exam | Source | None) -> tuple[list[Marked], int]:
    """The keyed questions of a run or DEFT file, and how many have no key."""
    keyed = key if isinstance(key, Exam | None) else read_exam(Path(key))
    path = Path(source)
    if path.is_dir():
        run = Run(path)
        exam = _with_keys(run.exam(), keyed) if keyed else run.exam()
        marked = mark(exam, run.answers())
    else:
        text = read_text(path)
        if keyed is None:
            raise PotardError(f"To score {path}, name its exam with --key.")
        exam = keyed
        choices = deft.parse_choices(text, keyed, str(path))
        marked = [replace(m, choice=choices.get(m.question.id, m.choice)) for m in mark(exam, {})]
    if not marked:
        raise PotardError(f"No question of {path} has a key. Name a keyed exam with --key.")
    return marked, len(exam.questions) - len(marked)


def _with_keys(exam: Exam, keyed: Exam) -> Exam:
    """Ids such as "1" are in every exam, so the questions must match too."""
    options = {question.id: question.options for question in keyed.questions}
    for question in exam.questions:
        if options.get(question.id, question.options) != question.options:
            raise PotardError(f'Question "{question.id}" of {keyed.name} is not the run\'s.')
    return replace(exam, keys=keyed.keys)


def mark(exam: Exam, answers: Mapping[str, Answer]) -> list[Marked]:
    """An exam's keyed questions. One with no answer has an empty choice."""
    marked = []
    for question in exam.questions:
        if key := exam.keys.get(question.id):
            answer = answers.get(question.id)
            kind = (answer and answer.type) or detect(question).type
            marked.append(
                Marked(question, kind, frozenset(answer.choice if answer else ()), key, answer)
            )
    return marked


def report_on(marked: list[Marked], unkeyed: int = 0) -> Report:
    sizes = sorted({len(m.key) for m in marked})
    counts = [len(m.choice) for m in marked], [len(m.key) for m in marked]
    answers = [(m.answer, m.key) for m in marked if m.answer and m.answer.status != "failed"]
    forecasts = {
        "options": [
            (p, label in key) for a, key in answers for label, p in a.probabilities.items()
        ],
        "confidence": [(a.confidence, key == set(a.choice)) for a, key in answers if a.confidence],
    }
    return Report(
        **dict(_marks(marked)),
        by_type={kind: _marks(group) for kind, group in by_type(marked).items()},
        by_answers={size: _marks([m for m in marked if len(m.key) == size]) for size in sizes},
        count_accuracy=percent([a == b for a, b in zip(*counts, strict=True)]),
        count_macro_f1=macro_f1(*counts),
        unanswered=Counter(
            m.answer.status if m.answer else "missing" for m in marked if not m.choice
        ),
        unkeyed=unkeyed,
        left_out=sum(answer.left_out for answer, _ in answers),
        calibration_error={
            name: calibration_error(*zip(*pairs, strict=True))
            for name, pairs in forecasts.items()
            if pairs
        },
        seconds_per_question=round(mean(a.seconds for a, _ in answers), 2) if answers else None,
    )


def by_type(marked: list[Marked]) -> dict[QuestionType, list[Marked]]:
    groups = {kind: [m for m in marked if m.type == kind] for kind in QuestionType}
    return {kind: group for kind, group in groups.items() if group}


def summarise(values: Mapping[str, list[float]]) -> Marks:
    """Each metric's mean and interval, from its value on each question."""
    return Marks(
        questions=len(values["emr"]),
        **{metric: percent(values[metric]) for metric in METRICS},
        intervals={metric: interval(values[metric]) for metric in METRICS},
    )


def _marks(marked: list[Marked]) -> Marks:
    return summarise({metric: [m.mark(metric) for m in marked] for metric in METRICS})
