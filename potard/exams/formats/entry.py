"""A question as a file gives it, before it is checked."""

import re
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from potard.errors import PotardError
from potard.exams.question import Labels, Question
from potard.text import explain


@dataclass
class Entry:
    """The fields of a `Question`, its key as written, and where to find it in the file."""

    place: str
    fields: dict[str, Any]
    key: object = None

    def validate(self, default_id: str) -> tuple[Question, Labels]:
        given = {name: value for name, value in self.fields.items() if value is not None}
        try:
            question = Question.model_validate({"id": default_id} | given)
        except ValidationError as error:
            raise PotardError(f"{self.place}: {explain(error)}.") from error
        return question, read_labels(self.key, question, f"{self.place}: the key")


def read_labels(written: object, question: Question, subject: str) -> Labels:
    """The options named by `["a", "c"]`, `a|c`, `AC`, `A, C` or `A et C`."""
    parts = written if isinstance(written, list) else [written]
    text = " ".join(str(part) for part in parts if part is not None)
    labels = frozenset(re.sub(r"\b(?:et|and)\b|[\W_]", "", text.lower()))
    if not labels <= question.options.keys():
        options = ", ".join(question.options).upper()
        raise PotardError(f'{subject} is "{text[:40]}" but the options are {options}.')
    return labels
