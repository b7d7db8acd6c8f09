"""A stored run, as the screens read it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from potard.batch.doubts import doubt
from potard.batch.report import Report, mark, report_on
from potard.display.answers import titled
from potard.display.language import tr
from potard.exams.question import Exam, Question
from potard.records import Answer
from potard.stores.runs import Run
from potard.text import fold


@dataclass(frozen=True)
class LoadedRun:
    run: Run
    exam: Exam
    answers: dict[str, Answer]
    report: Report | None

    @classmethod
    def load(cls, run: Run) -> Self:
        exam = run.exam()
        answers = run.answers()
        marked = [question for question in mark(exam, answers) if question.answer]
        return cls(run, exam, answers, report_on(marked) if marked else None)

    @property
    def count(self) -> str:
        return f"{len(self.answers)}/{len(self.exam.questions)}"

    def answer(self, question: Question) -> Answer:
        return self.answers.get(question.id) or Answer(
            id=question.id, status="failed", error=tr("Not run yet.")
        )

    def is_wrong(self, question: Question) -> bool:
        key = self.exam.keys.get(question.id)
        return bool(
            key and question.id in self.answers and key != set(self.answer(question).choice)
        )

    def doubt(self, question: Question) -> tuple[bool, float]:
        """The wrong answers first, and first among them those that most dispute their key."""
        key = self.exam.keys.get(question.id)
        return self.is_wrong(question), doubt(self.answer(question), key) if key else 0

    @cached_property
    def searchable(self) -> dict[str, str]:
        return {q.id: fold(" ".join([titled(q), *q.options.values()])) for q in self.exam.questions}
