"""What the terminal UI keeps: asked questions, practice, and the runs that it has seen."""

from pathlib import Path

from pydantic import BaseModel

from potard.exams.identity import case_identity
from potard.exams.question import Labels, Question
from potard.records import Trace
from potard.stores.database import Database

_FORMAT_VERSION = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS asked (id INTEGER PRIMARY KEY, stem TEXT NOT NULL, trace TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS attempts (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, card TEXT NOT NULL, points REAL NOT NULL);
CREATE VIEW IF NOT EXISTS latest AS
    SELECT max(id) AS id, name, card, points FROM attempts GROUP BY name;
CREATE TABLE IF NOT EXISTS runs (id INTEGER PRIMARY KEY, folder TEXT UNIQUE)
"""


class Card(BaseModel):
    """A question to practise, with its official key."""

    question: Question
    key: Labels

    @property
    def name(self) -> str:
        return case_identity(self.question)


class Study:
    def __init__(self, path: Path) -> None:
        self._database = Database(path, _SCHEMA, _FORMAT_VERSION)

    def keep(self, trace: Trace) -> None:
        self._write(
            "INSERT INTO asked (stem, trace) VALUES (?, ?)",
            trace.question.stem,
            trace.model_dump_json(),
        )

    def asked(self) -> dict[int, str]:
        """Stems by id, the latest first."""
        return dict(self._database.rows("SELECT id, stem FROM asked ORDER BY id DESC"))

    def trace(self, asked: int) -> Trace:
        ((trace,),) = self._database.rows("SELECT trace FROM asked WHERE id = ?", asked)
        return Trace.model_validate_json(trace)

    def attempt(self, card: Card, points: float) -> None:
        self._write(
            "INSERT INTO attempts (name, card, points) VALUES (?, ?, ?)",
            card.name,
            card.model_dump_json(),
            points,
        )

    def points(self) -> dict[str, float]:
        """Of the latest attempt at each card."""
        return dict(self._database.rows("SELECT name, points FROM latest"))

    def missed(self) -> list[Card]:
        rows = self._database.rows("SELECT card FROM latest WHERE points < 1 ORDER BY id")
        return [Card.model_validate_json(card) for (card,) in rows]

    def remember(self, run: Path) -> None:
        self._write("REPLACE INTO runs (folder) VALUES (?)", str(run.resolve()))

    def runs(self) -> list[Path]:
        """Those that still exist, the latest first."""
        rows = self._database.rows("SELECT folder FROM runs ORDER BY id DESC")
        return [Path(folder) for (folder,) in rows if Path(folder, "run.json").exists()]

    def _write(self, statement: str, *values: object) -> None:
        with self._database.transaction() as database:
            database.execute(statement, values)
