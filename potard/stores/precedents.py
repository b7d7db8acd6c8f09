"""The keyed questions that Potard has learned, and the ensemble weights fitted on them."""

import hashlib
import re
import uuid
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from potard.exams.question import Exam, Labels, Question
from potard.stores.database import Database
from potard.text import fold

_FORMAT_VERSION = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS precedents (
    id INTEGER PRIMARY KEY, identity TEXT UNIQUE, paper TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS fits (name TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS state (one INTEGER PRIMARY KEY, name TEXT NOT NULL)
"""


class Precedent(BaseModel):
    paper: str
    number: int
    question: Question
    key: list[str]

    @property
    def labels(self) -> Labels:
        return frozenset(self.key)


class Fit(BaseModel):
    """An ensemble's weights, by feature."""

    weights: dict[str, float] = {}
    reach: dict[str, float] = {}
    """The most by which a costly member may move an option's log-odds."""
    questions: int = 0
    """How many questions all its members scored."""


def identity(question: Question) -> str:
    """The same for a question retyped, renumbered or with its options in another order."""
    stem, *options = (
        re.sub(r"[^\w<>=+%]", "", fold(text))
        for text in (question.stem, *question.options.values())
    )
    return hashlib.sha256(repr((stem, sorted(options))).encode()).hexdigest()[:32]


class Precedents:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = Database(folder / "precedents.sqlite", _SCHEMA, _FORMAT_VERSION)

    @property
    def state(self) -> str | None:
        """A name that changes with the precedents."""
        return next((name for (name,) in self.database.rows("SELECT name FROM state")), None)

    def add(self, exam: Exam) -> int:
        """Store an exam's keyed questions, or their new keys. Returns how many changed."""
        latest = {
            identity(question): Precedent(
                paper=exam.name,
                number=number,
                question=question,
                key=sorted(exam.keys[question.id]),
            )
            for number, question in enumerate(exam.questions, 1)
            if question.id in exam.keys
        }
        known = {
            identity(precedent.question): _right_options(precedent) for precedent in self.all()
        }
        return self._change(
            "REPLACE INTO precedents (identity, paper, record) VALUES (?, ?, ?)",
            [
                (name, exam.name, precedent.model_dump_json())
                for name, precedent in latest.items()
                if known.get(name) != _right_options(precedent)
            ],
        )

    def remove(self, paper: str) -> int:
        return self._change("DELETE FROM precedents WHERE paper = ?", [(paper,)])

    def _change(self, statement: str, rows: list[Any]) -> int:
        with self.database.transaction() as database:
            if changed := database.executemany(statement, rows).rowcount:
                database.execute("REPLACE INTO state VALUES (1, ?)", [uuid.uuid4().hex])
                database.execute("DELETE FROM fits WHERE NOT EXISTS (SELECT * FROM precedents)")
            return changed

    def papers(self) -> dict[str, int]:
        return dict(self.database.rows("SELECT paper, count(*) FROM precedents GROUP BY paper"))

    def all(self) -> list[Precedent]:
        rows = self.database.rows("SELECT record FROM precedents ORDER BY id")
        return [Precedent.model_validate_json(record) for (record,) in rows]

    def get(self, name: str) -> Precedent:
        ((record,),) = self.database.rows("SELECT record FROM precedents WHERE identity = ?", name)
        return Precedent.model_validate_json(record)

    def fits(self) -> dict[str, Fit]:
        rows = self.database.rows("SELECT name, record FROM fits ORDER BY name")
        return {name: Fit.model_validate_json(record) for name, record in rows}

    def save_fit(self, name: str, fit: Fit) -> None:
        with self.database.transaction() as database:
            database.execute("REPLACE INTO fits VALUES (?, ?)", (name, fit.model_dump_json()))


def _right_options(precedent: Precedent) -> set[str]:
    return {fold(precedent.question.options[label]) for label in precedent.key}
