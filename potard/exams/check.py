"""The defects of a bank of questions."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from potard.errors import PotardError
from potard.exams.claims import Claims
from potard.exams.formats import read_exam
from potard.exams.identity import bare, case_identity
from potard.exams.question import Exam, Labels, Question
from potard.exams.wording import Count, stated_count
from potard.text import letters

Kind = Literal["unreadable", "duplicate option", "duplicate question", "contradiction", "no key"]


class Defect(BaseModel):
    kind: Kind
    questions: list[str]
    """Their ids. For what is unreadable, the message gives its place in the file."""
    message: str


class Checked(BaseModel):
    questions: int
    defects: list[Defect]
    unkeyed: list[str]
    pictures: list[str]
    skipped: list[str]


def check(
    path: str | Path, *, key: str | Path | None = None, count_from: int | None = None
) -> Checked:
    """Read an exam to its end, and list all that is wrong with it."""
    return inspect_exam(path, key=key, count_from=count_from)[1]


def inspect_exam(
    path: str | Path, *, key: str | Path | None, count_from: int | None
) -> tuple[Exam, Checked]:
    """What can be read of an exam, and what is wrong with it."""
    faults: list[PotardError] = []
    exam = read_exam(path, key=key, count_from=count_from, on_fault=faults.append)
    defects = [Defect(kind="unreadable", questions=[], message=str(fault)) for fault in faults]
    # A key that could not be read is already a defect.
    is_keyed = 2 * len(exam.keys) > len(exam.questions) and not faults
    for question in exam.questions:
        found = list(_within(question, exam.keys.get(question.id, frozenset())))
        if is_keyed and question.id not in exam.keys:
            found.append(("no key", "no option is right, where the other questions have a key"))
        for kind, message in found:
            text = f"Question {question.id}: {message}."
            defects.append(Defect(kind=kind, questions=[question.id], message=text))
    return exam, Checked(
        questions=len(exam.questions),
        defects=[*defects, *_between(exam)],
        unkeyed=[question.id for question in exam.questions if question.id not in exam.keys],
        pictures=[question.id for question in exam.questions if question.picture],
        skipped=[str(item) for item in exam.skipped],
    )


def _within(question: Question, key: Labels) -> Iterator[tuple[Kind, str]]:
    alike = defaultdict(list)
    for label, text in question.options.items():
        # Letter case and signs may be all that parts two options: "Co" and "CO", "Rh+" and "Rh-".
        alike[text.rstrip(" .") if len(text) < 12 else text.rstrip(" .").lower()].append(label)
    for text, labels in alike.items():
        if labels[1:] and "[image]" not in text:
            yield "duplicate option", f"options {letters(labels)} are the same"
    if len(key) > 1:
        claims = Claims.of(question)
        count, words = stated_count(claims.stem) or (None, "")
        if question.single or (count is Count.ONE and question.single is None):
            rule = "the file declares one answer" if question.single else f'the stem says "{words}"'
            yield "contradiction", f"{rule}, and the key is {letters(key)}"
        if claims.none in key:
            yield "contradiction", f'the key, {letters(key)}, has "none" with another option'


def _between(exam: Exam) -> Iterator[Defect]:
    alike = defaultdict(list)
    for question in exam.questions:
        if not question.picture:  # The same words may go with another picture.
            alike[case_identity(question)].append(question)
    for questions in (questions for questions in alike.values() if questions[1:]):
        ids = [q.id for q in questions]
        keyed = [q for q in questions if q.id in exam.keys]
        message = f"Questions {', '.join(ids)} are the same"
        if len({frozenset(bare(q.options[k]) for k in exam.keys[q.id]) for q in keyed}) > 1:
            keys = "; ".join(letters(exam.keys[question.id]) for question in keyed)
            message += f", and their keys name different options ({keys})."
            yield Defect(kind="contradiction", questions=ids, message=message)
        else:
            yield Defect(kind="duplicate question", questions=ids, message=f"{message}.")
