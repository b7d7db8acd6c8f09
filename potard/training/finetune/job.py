"""What a task is, and what it is given to train with."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from pydantic import TypeAdapter

from potard.agent.answerer import Answerer
from potard.config import Kind, Recipe
from potard.errors import PotardError
from potard.exams.scoring import Figure
from potard.files import write_atomically
from potard.progress import Progress
from potard.stores.trained import Stage
from potard.tools.hub import ModelFiles
from potard.tools.toolbox import Toolbox


class Grouped(Protocol):
    @property
    def group(self) -> str:
        """Items that would give each other away share a group, and are never split."""


Item = TypeVar("Item", bound=Grouped)
_Result = TypeVar("_Result")
Figures = dict[str, Figure]


@dataclass(frozen=True)
class Job:
    kind: Kind
    answerer: Answerer
    recipe: Recipe
    variant: str | None
    progress: Progress
    folder: Path = Path()
    """For work in progress. The model goes into its `output`."""
    stages: dict[str, Stage] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)

    @property
    def tools(self) -> Toolbox:
        return self.answerer.tools

    @property
    def base(self) -> ModelFiles:
        return self.tools.locate(self.recipe.base)

    @property
    def output(self) -> Path:
        return self.folder / "output"

    def once(self, name: str, kind: type[_Result], make: Callable[[], _Result]) -> _Result:
        """A result that is saved, so that a job that is run again goes on from it."""
        path = self.folder / f"{name}.json"
        adapter = TypeAdapter(kind)
        if not path.exists():
            write_atomically(path, adapter.dump_json(make()))
        return adapter.validate_json(path.read_bytes())


@dataclass(frozen=True)
class Task(Generic[Item]):
    read: Callable[[Job, Path], Sequence[Item]]
    train: Callable[[Job, list[Item], list[Item]], object]
    """Given the training and the validation items, it writes the job's `output`."""
    evaluate: Callable[[Job, Sequence[Item]], Figures]
    """It scores the model once that has been saved under its name."""
    variants: Sequence[str] = ()
    """The first is the default."""
    depends_on: Callable[[Job], object] = lambda _: None
    """What shapes the model, beside its items and recipe."""


def split(items: Sequence[Item], share: float, salt: str = "") -> tuple[list[Item], list[Item]]:
    """By a hash of the group alone, so that models hold out the same, whatever else they read."""
    ranks = {item.group: _rank(salt + item.group) for item in items}
    if len(ranks) < 2:
        raise PotardError("There are too few distinct examples to keep some for validation.")
    ordered = sorted(ranks.values())
    bound = min(max(share, ordered[1]), ordered[-1])
    training = [item for item in items if ranks[item.group] >= bound]
    return training, [item for item in items if ranks[item.group] < bound]


def _rank(group: str) -> float:
    return int.from_bytes(hashlib.sha256(group.encode()).digest()[:8]) / 2**64
