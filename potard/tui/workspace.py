"""What the screens work on. Nothing heavy is imported until a job needs it."""

from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from potard.config import load_settings
from potard.home import Home
from potard.stores.library import Library
from potard.stores.study import Study

if TYPE_CHECKING:
    from potard.api import Potard


class Workspace:
    """`extras` go to `Potard` beside the settings."""

    def __init__(
        self,
        home: Home,
        config: Path | None = None,
        flags: dict[str, Any] | None = None,
        **extras: Any,
    ) -> None:
        self.home = home
        self.extras = extras
        self.settings = load_settings(home, config, flags)
        self.library = Library(home.library)
        self.study = Study(home.study)
        self._lock = Lock()
        self._potard: Potard | None = None

    def reload(self) -> None:
        """Take up the saved config, in place of the flags that the app was started with."""
        self.settings = load_settings(self.home)

    def potard(self) -> "Potard":
        """For jobs only: the first call takes a second."""
        from potard.api import Potard

        with self._lock:
            if self._potard is None or self._potard.settings != self.settings:
                old = self._potard
                self._potard = Potard(home=self.home, **self.extras, **self.settings.model_dump())
                if old:
                    self._potard.tools.reuse(old.tools)
            return self._potard
