"""Reading exams, whose format is told from their content, and writing them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from potard.errors import PotardError
from potard.exams.formats import pasted, structured
from potard.exams.formats.entry import Entry
from potard.exams.question import Exam, Question
from potard.text import read_text

_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)  # Around text copied from a chat.


def read_exam(path: str | Path) -> Exam:
    """Read an exam file in any supported format."""
    return replace(parse_exam(read_text(Path(path)), str(path)), path=Path(path).resolve())


def parse_exam(text: str, source: str = "The text") -> Exam:
    """Read an exam from text. Errors name `source`."""
    text = _FENCE.sub("", text)
    reader = structured if structured.recognises(text) else pasted
    return _assemble(reader.entries(text, source), source)


def parse_question(text: str) -> Question:
    """Read one pasted question. A key pasted with it is left behind."""
    first, *others = parse_exam(text).questions
    if others:
        raise PotardError(
            f"The text holds {len(others) + 1} questions. Save it and use: potard run FILE"
        )
    return first


def _assemble(entries: Iterable[Entry], source: str) -> Exam:
    questions: dict[str, Question] = {}
    keys = {}
    for number, entry in enumerate(entries, 1):
        question, key = entry.validate(default_id=str(number))
        if question.id in questions:  # FrenchMedMCQA's own files repeat ids.
            question = question.model_copy(update={"id": f"{question.id}#{number}"})
        questions[question.id] = question
        if key:
            keys[question.id] = key
    if not questions:
        raise PotardError(
            f"{source} holds no question. Write a stem, then its options as A. …, B. …"
        )
    return Exam(Path(source).name, tuple(questions.values()), keys)
