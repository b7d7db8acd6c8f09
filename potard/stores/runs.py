"""A run's folder: its settings, its exam, and an answer and a trace per question."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel
from pydantic_core import to_json

from potard.config import Settings
from potard.documents.plain import read_text
from potard.errors import PotardError
from potard.exams.formats import parse_exam
from potard.exams.formats.structured import write_jsonl
from potard.exams.question import Exam, Labels
from potard.files import sole_writer, write_atomically
from potard.records import Answer, Trace
from potard.stores.versioned import parse, read_versioned

FORMAT_VERSION = 1

_Model = TypeVar("_Model", bound=BaseModel)


class Manifest(BaseModel):
    """`run.json`: all that decides a run's answers."""

    format: int = FORMAT_VERSION
    exam: str
    exam_sha256: str
    settings: dict[str, Any]
    revisions: dict[str, str]
    """Of each model, prompt and store that the run uses."""
    notes: list[str] = []
    code: dict[str, str] = {}
    """Of the code that shapes its answers, where that can be told."""


class _Brief(BaseModel):
    """Of a question or of an answer."""

    id: str
    key: Labels | None = None
    choice: Labels = frozenset()


class Tally(NamedTuple):
    questions: int
    answered: int
    emr: float | None
    """On the answered questions that have a key."""


class Run:
    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self._manifest = self.folder / "run.json"
        self._exam = self.folder / "exam.jsonl"
        self._answers = self.folder / "answers.jsonl"
        self._traces = self.folder / "traces.jsonl"

    def __fspath__(self) -> str:
        return str(self.folder)

    @cached_property
    def manifest(self) -> Manifest:
        if not self._manifest.is_file():
            raise PotardError(f"{self.folder} is not a run: it has no run.json.")
        return read_versioned(Manifest, self._manifest, FORMAT_VERSION)

    def exam(self) -> Exam:
        name = self.manifest.exam
        stored = parse_exam(read_text(self._exam), str(self._exam))
        return Exam(name, stored.questions, stored.keys)

    def answers(self) -> dict[str, Answer]:
        """The latest answer to each question."""
        return {answer.id: answer for answer in _read_lines(Answer, self._answers)}

    def tally(self) -> Tally:
        """Many times quicker than reading and scoring it."""
        keys = {own.id: own.key for own in _read_lines(_Brief, self._exam)}
        choices = {own.id: own.choice for own in _read_lines(_Brief, self._answers)}
        hits = [choice == keys[name] for name, choice in choices.items() if keys.get(name)]
        return Tally(len(keys), len(choices), 100 * sum(hits) / len(hits) if hits else None)

    def traces(self) -> dict[str, Trace]:
        """The latest trace of each question."""
        return {trace.question.id: trace for trace in _read_lines(Trace, self._traces)}

    def trace(self, question: str) -> Trace:
        """One question's latest trace, without reading the others."""
        opening = b'{"question":{"id":' + to_json(question) + b","
        found = [line for line in _whole_lines(self._traces) if line.startswith(opening)]
        if not found:
            raise PotardError(f'Question "{question}" has not been run yet.')
        return parse(Trace, found[-1], str(self._traces))

    @contextmanager
    def writing(self, exam: Exam, manifest: Manifest) -> Iterator[None]:
        """Start the run, or resume it if the folder holds the same one."""
        if not self._manifest.exists() and any(self.folder.glob("[!.]*")):
            raise PotardError(f"{self.folder} holds files and is not a run. Choose another --out.")
        with sole_writer(self.folder):
            if self._manifest.exists():
                self._check_same(manifest)
            else:
                write_atomically(self._manifest, manifest.model_dump_json(indent=2) + "\n")
            if self._exam.exists():
                exam = replace(exam, keys=self.exam().keys | exam.keys)
            write_atomically(self._exam, "".join(write_jsonl(exam)))
            for path in (self._answers, self._traces):
                path.touch()
                os.truncate(path, sum(map(len, _whole_lines(path))))
            yield
            answers = self.answers()
            ordered = (answers[q.id] for q in exam.questions if q.id in answers)
            write_atomically(self._answers, "".join(a.model_dump_json() + "\n" for a in ordered))

    def add(self, trace: Trace) -> None:
        # The answer goes last: a question that has one also has its trace.
        for path, record in ((self._traces, trace), (self._answers, trace.answer)):
            with path.open("ab") as file:
                file.write(record.model_dump_json().encode() + b"\n")
                file.flush()
                os.fsync(file.fileno())

    def _check_same(self, new: Manifest) -> None:
        old = self.manifest
        if old.exam_sha256 != new.exam_sha256:
            raise PotardError(
                f"{self.folder} holds a run of other questions (from {old.exam}). "
                "Choose another --out, or give the same exam and --limit."
            )
        # A run that is older than a setting was made as its default makes one.
        defaults = Settings(preset="").model_dump(mode="json", include=set(new.settings))
        pairs = ((defaults | old.settings, new.settings), (old.revisions, new.revisions))
        changed = [name for a, b in pairs for name in a | b if a.get(name) != b.get(name)]
        changed += (name for name in old.code if new.code.get(name) not in (None, old.code[name]))
        if changed:
            raise PotardError(
                f"{self.folder} holds a run that differs in: {', '.join(dict.fromkeys(changed))}. "
                "Choose another --out, or see its run.json."
            )


def _whole_lines(path: Path) -> Iterator[bytes]:
    """A last line without its end is one that a crash cut short."""
    if path.exists():
        with path.open("rb") as file:
            yield from (line for line in file if line.endswith(b"\n"))


def _read_lines(model: type[_Model], path: Path) -> Iterator[_Model]:
    for number, line in enumerate(_whole_lines(path), 1):
        if line.strip():
            yield parse(model, line, f"{path}, line {number}")
