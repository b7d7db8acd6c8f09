from collections.abc import Sequence
from typing import TypeVar

from textual.app import ComposeResult
from textual.screen import ModalScreen
from textual.widgets import Footer, OptionList

from potard.display.language import tr
from potard.display.text import plain
from potard.tui.keys import bind

_Value = TypeVar("_Value")


class ChoiceScreen(ModalScreen[_Value]):
    """Pick one of several named values."""

    def __init__(self, title: str, choices: Sequence[tuple[str, _Value]]) -> None:
        super().__init__()
        self._title = title
        self._choices = choices
        bind(self, ("escape", "dismiss", tr("Close")))

    def compose(self) -> ComposeResult:
        options = OptionList(*(plain(name) for name, _ in self._choices), classes="dialog")
        options.border_title = plain(self._title)
        yield options
        yield Footer(compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.is_active:  # A second Enter may already be on its way.
            self.dismiss(self._choices[event.option_index][1])
