from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widgets import Static

from potard.batch.compare import Comparison
from potard.display.language import tr
from potard.display.reports import comparison_view
from potard.display.text import one_line
from potard.tui.keys import bind
from potard.tui.widgets.status import StatusBar


class ComparisonScreen(Screen[None]):
    """The paired difference between two runs."""

    def __init__(self, title: str, comparison: Comparison) -> None:
        super().__init__()
        self._title = title
        self._comparison = comparison
        bind(self, ("escape", "dismiss", tr("Close")))

    def compose(self) -> ComposeResult:
        yield Static(one_line(self._title), classes="heading")
        yield VerticalScroll(Static(comparison_view(self._comparison, flips=500)))
        yield StatusBar()
