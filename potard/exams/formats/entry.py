"""An item as a file gives it, before it is checked."""

import hashlib
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from potard.errors import PotardError, problems
from potard.exams.question import LABELS, Question, Skipped
from potard.exams.wording import needs_picture


@dataclass
class Entry:
    """The fields of a `Question`, its key as written, and where to find it in the file."""

    place: str
    fields: dict[str, Any]
    key: object = None
    count_from: int | None = None
    """The number of its first option, if the file numbers them."""
    number: int | None = None
    """As a paper prints it."""
    fault: str | None = None

    def question(self, default_id: str) -> Question:
        if self.fault:
            raise PotardError(f"{self.place}: {self.fault}")
        given = {name: value for name, value in self.fields.items() if value is not None}
        if isinstance(options := given.get("options"), list):
            if len(options) > len(LABELS):
                raise PotardError(
                    f"{self.place}: a question has 2 to {len(LABELS)} options, not {len(options)}."
                )
            given["options"] = dict(zip(LABELS, options, strict=False))
        try:
            question = Question.model_validate({"id": default_id, "stem": ""} | given)
        except ValidationError as error:
            raise PotardError(f"{self.place}: {problems(error)}.") from error
        return (
            question.model_copy(update={"picture": True}) if needs_picture(question) else question
        )


Item = Entry | Skipped


def marked(place: str, fields: dict[str, Any], options: list[tuple[str, bool]]) -> Entry:
    """An entry whose options each say whether they are right."""
    key = [label for label, (_, right) in zip(LABELS, options, strict=False) if right]
    return Entry(place, fields | {"options": [text for text, _ in options]}, key)


def reordered(options: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
    """For a file that puts the right option first: in an order that says nothing of the key."""
    texts = repr(sorted(text for text, _ in options))
    return sorted(options, key=lambda o: hashlib.sha256(ascii([texts, o[0]]).encode()).digest())


def true_or_false(is_true: bool | None) -> list[tuple[str, bool]]:
    return [("True", is_true is True), ("False", is_true is False)]
