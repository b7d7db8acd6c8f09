"""The models that the user has trained, each with the record of its making."""

import shutil
from pathlib import Path

from pydantic import BaseModel

from potard.config import Kind, Recipe
from potard.errors import PotardError
from potard.exams.scoring import Figure
from potard.files import write_atomically
from potard.stores.versioned import read_versioned

FORMAT_VERSION = 1


class Stage(BaseModel):
    """One run of a trainer."""

    examples: int
    seconds: float
    losses: list[tuple[int, float]]
    """The validation loss, by step."""


class Record(BaseModel):
    format: int = FORMAT_VERSION
    kind: Kind
    revision: str
    """A hash of the data and of every setting that shaped the model. It names its folder."""
    recipe: Recipe
    base_revision: str
    variant: str | None
    """The strategy that it was trained for, or DPO's estimator."""
    evidence: bool
    """Whether there was evidence to be found for its examples."""
    data: list[str]
    seen: set[str]
    """The groups of examples that it was trained on: questions, documents, claims."""
    stages: dict[str, Stage]
    counts: dict[str, int]
    seconds: float
    scores: dict[str, dict[str, Figure]] = {}
    """On the validation examples, and on each test file."""


class Trained:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def find(self, kind: Kind) -> Record | None:
        path = self.folder / kind / "record.json"
        return read_versioned(Record, path, FORMAT_VERSION) if path.exists() else None

    def __getitem__(self, kind: Kind) -> Record:
        if record := self.find(kind):
            return record
        raise PotardError(f'"{kind}" has not been trained. Train it: potard train {kind} DATA')

    def files(self, record: Record) -> Path:
        return self.folder / record.kind / record.revision

    def unfinished(self, kind: Kind, revision: str) -> Path:
        """Where a training keeps its checkpoints."""
        return self.folder / ".unfinished" / kind / revision

    def publish(self, record: Record, files: Path) -> None:
        """Take a finished model in place of the last. A crash leaves one of the two whole."""
        own = self.files(record)
        own.parent.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(own, ignore_errors=True)
        files.replace(own)
        self.save(record)
        older = [folder for folder in own.parent.iterdir() if folder.is_dir() and folder != own]
        for folder in (*older, self.unfinished(record.kind, record.revision).parent):
            shutil.rmtree(folder, ignore_errors=True)

    def save(self, record: Record) -> None:
        write_atomically(
            self.folder / record.kind / "record.json", record.model_dump_json(indent=2)
        )
