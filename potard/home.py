"""Where Potard keeps a user's data."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

SAMPLE = Path(__file__).with_name("sample")
"""The bundled exam and its notes."""


@dataclass(frozen=True)
class Home:
    """`root` holds what the user added; `cache` holds what Potard can make again."""

    root: Path
    cache: Path
    owner: "Home | None" = None

    @classmethod
    def locate(cls, root: str | Path | None = None) -> Self:
        root = Path(root or os.environ.get("POTARD_HOME") or user_data_path("potard")).expanduser()
        return cls(root, Path(os.environ.get("POTARD_CACHE") or root / "cache").expanduser())

    def apart(self, root: Path) -> Self:
        """A home with stores of its own, and this one's models."""
        return type(self)(root, self.cache, self)

    @property
    def config(self) -> Path:
        return self.root / "config.toml"

    @property
    def library(self) -> Path:
        return self.root / "library"

    @property
    def precedents(self) -> Path:
        return self.root / "precedents"

    @property
    def trained(self) -> Path:
        return (self.owner or self).root / "trained"

    @property
    def kg(self) -> Path:
        return self.root / "kg"

    @property
    def study(self) -> Path:
        return self.root / "study.sqlite"

    @property
    def data(self) -> Path:
        return self.root / "data"
