from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Footer, Static

from potard.display.answers import place
from potard.display.language import tr
from potard.display.text import harmless, one_line, plain
from potard.records import Evidence
from potard.tui.keys import bind
from potard.tui.workspace import Workspace


class PassageScreen(ModalScreen[None]):
    """Evidence in its passage, between the passages before and after it in the file."""

    def __init__(self, workspace: Workspace, evidence: Evidence) -> None:
        super().__init__()
        self._workspace = workspace
        self._evidence = evidence
        bind(self, ("escape", "dismiss", tr("Close")))

    def compose(self) -> ComposeResult:
        evidence, row = self._evidence, self._evidence.passage
        nearby = self._workspace.library.passages([row - 1, row, row + 1])
        passages = {n: passage for n, passage in nearby.items() if passage.file == evidence.file}
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title = one_line(place(evidence))
            if row not in passages or evidence.text not in passages[row].text:
                yield Static(plain(evidence.text), id="own")
                yield Static(Text(tr("Its passage is not in this library."), "yellow"))
                passages = {}
            for n, passage in passages.items():
                text = plain(passage.titled, "" if n == row else "dim")
                text.stylize("bold", 0, len(passage.title))
                if n == row:
                    text.highlight_words([harmless(evidence.text)], "reverse")
                yield Static(text, id="own" if n == row else None)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.query_one("#own").scroll_visible(animate=False)
