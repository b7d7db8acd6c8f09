"""Exams for other programs: a spreadsheet, and Moodle's GIFT."""

import csv
import io
import re
from collections.abc import Iterator, Mapping

from potard.exams.question import Exam, Labels


def write_csv(exam: Exam, choices: Mapping[str, Labels] | None = None) -> Iterator[str]:
    labels = sorted({label for question in exam.questions for label in question.options})
    marks = {"key": exam.keys} | ({} if choices is None else {"choice": choices})
    yield _row(["id", "context", "stem", *labels, *marks])
    for question in exam.questions:
        options = [question.options.get(label, "") for label in labels]
        marked = ["|".join(sorted(column.get(question.id, ()))) for column in marks.values()]
        yield _row([question.id, question.context or "", question.stem, *options, *marked])


def _row(cells: list[str]) -> str:
    # A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(
        "'" + cell if re.match(r"'*\s*[=+\-@]", cell) else cell for cell in cells
    )
    return line.getvalue()


def write_gift(exam: Exam) -> Iterator[str]:
    for question in exam.questions:
        key = exam.keys.get(question.id, frozenset())
        wrong = len(question.options) - len(key)
        stem = "\n".join(filter(None, [question.context, question.stem]))
        yield f"::{_escape(question.id)}::[plain]{_escape(stem)} {{\n"
        for label, text in question.options.items():
            if len(key) == 1:
                mark = "=" if label in key else "~%0%"
            else:
                weight = 100 / len(key) if label in key else -100 / wrong if key else 0
                mark = f"~%{round(weight, 5):.7g}%"
            yield f"\t{mark}[plain]{_escape(text)}\n"
        yield "}\n\n"


def _escape(text: str) -> str:
    return re.sub(r"[\\~=#{}:]", r"\\\g<0>", text).replace("\n", r"\n")
