"""A question, and the exam that holds its key."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from string import ascii_lowercase
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from potard.text import tidy

LABELS = ascii_lowercase
MAX_CHARACTERS = 20_000

Labels = frozenset[str]
_Text = Annotated[str, Field(max_length=MAX_CHARACTERS), AfterValidator(tidy)]


class QuestionType(StrEnum):
    """How many options a question expects, and whether it asks for the true or the false ones."""

    SINGLE = "single"
    SINGLE_NEGATIVE = "single-negative"
    MULTIPLE = "multiple"
    MULTIPLE_NEGATIVE = "multiple-negative"

    @classmethod
    def of(cls, *, single: bool, negative: bool) -> Self:
        return cls(("single" if single else "multiple") + ("-negative" if negative else ""))

    @property
    def single(self) -> bool:
        return self.startswith("single")

    @property
    def negative(self) -> bool:
        return self.endswith("negative")


class Question(BaseModel):
    """All that the graph may know. It has no key, and nothing that follows from the key."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    id: str = "1"
    stem: _Text
    options: dict[str, _Text]
    context: _Text | None = None
    single: bool | None = None
    """Whether the exam's own rules say that one option is right."""
    picture: bool = False
    """Whether it needs a picture, which Potard cannot see."""

    @property
    def flags(self) -> dict[str, bool]:
        """Those of the last two fields that are set."""
        declared = {} if self.single is None else {"single": self.single}
        return declared | ({"picture": True} if self.picture else {})

    @field_validator("stem")
    @classmethod
    def _has_text(cls, stem: str) -> str:
        if not stem:
            raise ValueError("the question has no text")
        return stem

    @field_validator("options")
    @classmethod
    def _are_lettered(cls, options: dict[str, str]) -> dict[str, str]:
        if not 2 <= len(options) <= len(LABELS):
            raise ValueError(f"a question has 2 to {len(LABELS)} options, not {len(options)}")
        lettered = {label.strip().lower(): text for label, text in options.items()}
        if len(lettered) < len(options) or not lettered.keys() <= set(LABELS):
            raise ValueError(f"labels must be distinct letters, not {list(options)}")
        return dict(sorted(lettered.items()))


class Keyed(BaseModel):
    """A question with its key, apart from any exam."""

    question: Question
    key: list[str]

    @property
    def labels(self) -> Labels:
        return frozenset(self.key)


@dataclass(frozen=True)
class Skipped:
    """An item of a file that is not a multiple-choice question."""

    place: str
    kind: str
    opening: str

    @classmethod
    def of(cls, place: str, kind: str, text: str) -> Self:
        return cls(place, kind, " ".join(text[:200].split())[:60])

    def __str__(self) -> str:
        return f"{self.place} ({self.kind}): {self.opening}"


@dataclass(frozen=True)
class Exam:
    """Questions in order, and the keys of those that have one, by question id."""

    name: str
    questions: tuple[Question, ...]
    keys: dict[str, Labels]
    path: Path | None = field(default=None, compare=False)
    """The file of which this is the whole content, if any."""
    skipped: tuple[Skipped, ...] = field(default=(), compare=False)

    @classmethod
    def of(cls, name: str, items: Sequence[Keyed]) -> Self:
        """The questions are numbered afresh, since they may come from several exams."""
        numbered = {str(number): item for number, item in enumerate(items, 1)}
        questions = (item.question.model_copy(update={"id": n}) for n, item in numbered.items())
        return cls(name, tuple(questions), {n: item.labels for n, item in numbered.items()})

    def keyed(self) -> list[Keyed]:
        questions = (question for question in self.questions if question.id in self.keys)
        return [Keyed(question=q, key=sorted(self.keys[q.id])) for q in questions]

    def only(self, questions: Iterable[Question]) -> "Exam":
        kept = tuple(questions)
        return Exam(self.name, kept, {q.id: self.keys[q.id] for q in kept if q.id in self.keys})

    def first(self, limit: int | None) -> "Exam":
        return self.only(self.questions[:limit])

    def digest(self) -> str:
        """A hash of the questions. A corrected key does not make another exam."""
        digest = hashlib.sha256()
        for question in self.questions:
            digest.update(question.model_dump_json(exclude_none=True).encode())
        return digest.hexdigest()
