"""What the graph holds, which can be told without opening it."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel

from potard.files import write_atomically
from potard.stores.versioned import read_versioned

FORMAT_VERSION = 1


class Contents(BaseModel):
    format: int = FORMAT_VERSION
    state: str = ""
    """The name of the folder that holds the graph as it now is."""
    sources: dict[str, int] = {}
    """How many triples each file gave."""

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / "graph.json"
        return read_versioned(cls, path, FORMAT_VERSION) if path.exists() else cls()

    def write(self, folder: Path) -> None:
        write_atomically(folder / "graph.json", self.model_dump_json(indent=2))
