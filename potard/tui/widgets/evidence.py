from collections.abc import Iterable

from rich.console import RenderableType
from textual.widgets import OptionList

from potard.display.language import tr
from potard.records import Evidence
from potard.tui.keys import bind
from potard.tui.screens.passage import PassageScreen
from potard.tui.workspace import Workspace


class EvidenceList(OptionList):
    """Rows that may each have evidence, whose passage Enter opens."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(compact=True)
        self._workspace = workspace
        self._evidence: list[Evidence | None] = []
        bind(self, ("enter", "select", tr("Passage")))

    def show(self, rows: Iterable[tuple[RenderableType, Evidence | None]]) -> None:
        listed = list(rows)
        self._evidence = [evidence for _, evidence in listed]
        self.set_options(view for view, _ in listed)
        self.highlighted = 0 if listed else None

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        if evidence := self._evidence[event.option_index]:
            self.app.push_screen(PassageScreen(self._workspace, evidence))
        else:
            self.notify(tr("No evidence found."))
