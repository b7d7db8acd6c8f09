"""The keyed questions that Potard has learned, and the ensemble weights fitted on them."""

import uuid
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel

from potard.errors import PotardError
from potard.exams.identity import bare, case_identity
from potard.exams.question import Exam, Keyed
from potard.stores.database import Database

_FORMAT_VERSION = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS precedents (
    id INTEGER PRIMARY KEY, name TEXT UNIQUE, paper TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS fits (name TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS state (one INTEGER PRIMARY KEY, name TEXT NOT NULL)
"""


class Precedent(Keyed):
    paper: str
    number: int

    @cached_property
    def name(self) -> str:
        return case_identity(self.question)

    @property
    def rulings(self) -> set[str]:
        return {bare(self.question.options[label]) for label in self.key}


class Fit(BaseModel):
    """An ensemble's weights, by feature."""

    weights: dict[str, float] = {}
    reach: dict[str, float] = {}
    """The most by which a costly member may move an option's log-odds."""
    questions: int = 0
    """How many questions all its members scored."""


class Precedents:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = Database(folder / "precedents.sqlite", _SCHEMA, _FORMAT_VERSION)

    @property
    def state(self) -> str | None:
        """A name that changes with the precedents, or None if there are none."""
        rows = self.database.rows("SELECT name FROM state WHERE EXISTS (SELECT * FROM precedents)")
        return rows[0][0] if rows else None

    def add(self, exam: Exam) -> int:
        """Store an exam's keyed questions, in place of its file's. Returns how many changed."""
        paper = str(exam.path or exam.name)
        keyed = (
            Precedent(
                paper=paper, number=number, question=question, key=sorted(exam.keys[question.id])
            )
            for number, question in enumerate(exam.questions, 1)
            if question.id in exam.keys
        )
        latest, known = ({p.name: p for p in precedents} for precedents in (keyed, self.all()))
        # The old form of a corrected question would tell the new one its key.
        gone = [
            p for p in known.values() if exam.path and p.paper == paper and p.name not in latest
        ]
        new = [
            p for name, p in latest.items() if name not in known or known[name].rulings != p.rulings
        ]
        return self._change(gone, new)

    def remove(self, paper: str) -> int:
        return self._change([p for p in self.all() if p.paper == paper], [])

    def _change(self, gone: list[Precedent], new: list[Precedent]) -> int:
        if gone or new:
            with self.database.transaction() as database:
                database.executemany(
                    "DELETE FROM precedents WHERE name = ?", [[p.name] for p in gone]
                )
                database.executemany(
                    "REPLACE INTO precedents (name, paper, record) VALUES (?, ?, ?)",
                    [(p.name, p.paper, p.model_dump_json()) for p in new],
                )
                database.execute("REPLACE INTO state VALUES (1, ?)", [uuid.uuid4().hex])
                database.execute("DELETE FROM fits WHERE NOT EXISTS (SELECT * FROM precedents)")
        return len(gone) + len(new)

    def find(self, paper: str) -> str:
        """A learned paper, from its name or any path to its file."""
        for name in (paper, str(Path(paper).resolve())):
            if name in self.papers():
                return name
        raise PotardError(f"{paper} was not learned. See: potard learn --list")

    def papers(self) -> dict[str, int]:
        return dict(self.database.rows("SELECT paper, count(*) FROM precedents GROUP BY paper"))

    def all(self) -> list[Precedent]:
        rows = self.database.rows("SELECT record FROM precedents ORDER BY id")
        return [Precedent.model_validate_json(record) for (record,) in rows]

    def get(self, name: str) -> Precedent:
        ((record,),) = self.database.rows("SELECT record FROM precedents WHERE name = ?", name)
        return Precedent.model_validate_json(record)

    def fits(self) -> dict[str, Fit]:
        rows = self.database.rows("SELECT name, record FROM fits ORDER BY name")
        return {name: Fit.model_validate_json(record) for name, record in rows}

    def save_fit(self, name: str, fit: Fit) -> None:
        with self.database.transaction() as database:
            database.execute("REPLACE INTO fits VALUES (?, ?)", (name, fit.model_dump_json()))
