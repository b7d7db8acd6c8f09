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


class TrainedModel(BaseModel):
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

    def find(self, kind: Kind) -> TrainedModel | None:
        return _read(self.folder / kind)

    def __getitem__(self, kind: Kind) -> TrainedModel:
        if record := self.find(kind):
            return record
        raise PotardError(f'"{kind}" has not been trained. Train it: potard train {kind} DATA')

    def files(self, record: TrainedModel) -> Path:
        return self.folder / record.kind / record.revision

    def unfinished(self, kind: Kind, revision: str) -> Path:
        """Where a training keeps its checkpoints."""
        return self.folder / ".unfinished" / kind / revision

    def kept(self, kind: Kind, revision: str) -> TrainedModel | None:
        """A finished model, whether it is the one in use or the one before."""
        return _read(self.folder / kind / revision)

    def add(self, record: TrainedModel, work: Path, files: Path) -> None:
        """Take the `files` of a finished model, and delete the rest of its `work`."""
        _write(record, files)
        self.files(record).parent.mkdir(parents=True, exist_ok=True)
        files.replace(self.files(record))
        shutil.rmtree(work, ignore_errors=True)

    def use(self, record: TrainedModel) -> list[str]:
        """Save a record as its kind's. Returns the revisions that are deleted to make room."""
        last = self.find(record.kind)
        for folder in (self.files(record), self.folder / record.kind):
            _write(record, folder)
        if not last or last.revision == record.revision:
            return []
        folders = (path for path in (self.folder / record.kind).iterdir() if path.is_dir())
        older = [
            folder for folder in folders if folder.name not in (record.revision, last.revision)
        ]
        for folder in older:
            shutil.rmtree(folder)
        return [folder.name for folder in older]


def _read(folder: Path) -> TrainedModel | None:
    path = folder / "record.json"
    return read_versioned(TrainedModel, path, FORMAT_VERSION) if path.exists() else None


def _write(record: TrainedModel, folder: Path) -> None:
    write_atomically(folder / "record.json", record.model_dump_json(indent=2))
