import os
from pathlib import Path

from textual.containers import Vertical

from potard.tui.workspace import Workspace


class Pane(Vertical):
    """A tab's content."""

    FIRST_FOCUS = "Input"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace

    def enter(self) -> None:
        """Called each time the tab comes into view."""
        self.query(self.FIRST_FOCUS).first().focus()


def typed_path(text: str) -> Path:
    """A terminal quotes the path of a file that is dropped on it."""
    return Path(os.path.expanduser(text.strip().strip("'\"")))  # noqa: PTH111 (pathlib's raises on "~x")
