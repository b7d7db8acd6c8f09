"""Choices as the DEFT shared task writes them: `id;a|c`, one question a line."""

import csv
import io
import re
from collections.abc import Iterator, Mapping

from potard.errors import PotardError
from potard.exams.formats.keys import by_letters, read_key
from potard.exams.question import Exam, Labels


def parse_choices(text: str, exam: Exam, source: str) -> dict[str, Labels]:
    """Each question's choice. An empty choice is kept, and counts as no answer."""
    questions = {question.id: question for question in exam.questions}
    separator = re.search(r"[;\t]", text) or re.search(",", text)
    rows = csv.reader(io.StringIO(text), delimiter=separator[0] if separator else ";")
    choices: dict[str, Labels] = {}
    try:
        for row in rows:
            name, *labels = [cell.strip() for cell in row] or [""]
            place = f"{source}, line {rows.line_num}"
            if name in choices:  # An exam's repeated id has its position added.
                name = next(
                    (q for q in questions if q.startswith(f"{name}#") and q not in choices), name
                )
            if name in choices:
                raise PotardError(f'{place}: question "{name}" is answered twice.')
            if name in questions:
                choices[name] = read_key(
                    by_letters, labels, questions[name], f"{place}: the choice"
                )
            elif name and (choices or re.fullmatch(r"[a-z](\W[a-z])*", "|".join(labels), re.I)):
                # Rows above the first answer may be a title or a header.
                raise PotardError(f'{place}: {exam.name} has no question "{name[:70]}".')
    except csv.Error as error:
        raise PotardError(f"{source}, line {rows.line_num}: {error}.") from error
    if not choices:
        raise PotardError(f"{source} holds no line like id;a|c for the questions of {exam.name}.")
    return choices


def write_choices(exam: Exam, choices: Mapping[str, Labels]) -> Iterator[str]:
    for question in exam.questions:
        line = io.StringIO()
        row = [question.id, "|".join(sorted(choices.get(question.id, ())))]
        csv.writer(line, delimiter=";", lineterminator="\n").writerow(row)
        yield line.getvalue()
