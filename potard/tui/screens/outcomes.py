from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen
from textual.widgets import Static

from potard.display.language import tr
from potard.display.text import one_line
from potard.records import Answer, Trace
from potard.tui.keys import bind
from potard.tui.widgets.answer import AnswerView
from potard.tui.widgets.status import StatusBar
from potard.tui.workspace import Workspace


class OutcomesScreen(Screen[bool]):
    """An answer beside its replay. It closes with True if the replay is to be stepped through."""

    def __init__(self, workspace: Workspace, change: str, before: Answer, after: Trace) -> None:
        super().__init__()
        self._workspace = workspace
        self._change = change
        self._question = after.question
        self._answers = {tr("Before"): before, tr("After"): after.answer}
        bind(
            self,
            ("ctrl+t", "dismiss(True)", tr("Trace of the replay")),
            ("escape", "dismiss", tr("Close")),
        )

    def compose(self) -> ComposeResult:
        yield Static(one_line(self._change), classes="heading")
        yield Container(*(AnswerView(self._workspace) for _ in self._answers), id="outcomes")
        yield StatusBar()

    def on_mount(self) -> None:
        for view, (title, answer) in zip(
            self.query(AnswerView), self._answers.items(), strict=True
        ):
            view.border_title = title
            view.show(self._question, answer)
