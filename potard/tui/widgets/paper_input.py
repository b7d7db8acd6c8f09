from dataclasses import dataclass

from textual.events import Paste
from textual.message import Message
from textual.widgets import Input


class PaperInput(Input):
    """Takes a path. Several pasted lines, of which an `Input` would keep one, are the paper."""

    @dataclass
    class Pasted(Message):
        text: str

    def _on_paste(self, event: Paste) -> None:
        if len(event.text.strip().splitlines()) > 1:
            event.prevent_default()
            event.stop()
            self.post_message(self.Pasted(event.text))
