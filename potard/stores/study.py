"""What the terminal UI keeps: asked questions, practice, and the runs that it has seen."""

from pathlib import Path

from potard.exams.identity import case_identity
from potard.exams.question import Exam, Keyed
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

    def attempt(self, item: Keyed, points: float) -> None:
        self._write(
            "INSERT INTO attempts (name, card, points) VALUES (?, ?, ?)",
            case_identity(item.question),
            item.model_dump_json(),
            points,
        )

    def points(self) -> dict[str, float]:
        """Of the latest attempt at each question, by its `case_identity`."""
        return dict(self._database.rows("SELECT name, points FROM latest"))

    def count_missed(self) -> int:
        return int(self._database.rows("SELECT count(*) FROM latest WHERE points < 1")[0][0])

    def missed(self) -> Exam:
        """The questions whose latest attempt was not all right."""
        rows = self._database.rows("SELECT card FROM latest WHERE points < 1 ORDER BY id")
        return Exam.of("missed", [Keyed.model_validate_json(card) for (card,) in rows])

    def remember(self, run: Path) -> None:
        self._write("REPLACE INTO runs (folder) VALUES (?)", str(run.resolve()))

    def runs(self) -> list[Path]:
        """Those that still exist, the latest first."""
        rows = self._database.rows("SELECT folder FROM runs ORDER BY id DESC")
        return [Path(folder) for (folder,) in rows if Path(folder, "run.json").exists()]

    def _write(self, statement: str, *values: object) -> None:
        with self._database.transaction() as database:
            database.execute(statement, values)
