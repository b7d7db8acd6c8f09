from collections.abc import Sequence

from rich.text import Text
from textual.app import App, ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer, OptionList, Static

from potard.display.answers import titled
from potard.display.language import tr
from potard.display.steps import cost, step_view
from potard.display.text import one_line
from potard.exams.question import Question
from potard.records import Step
from potard.tui.keys import bind


class TraceScreen(Screen[None]):
    """A trace, node by node. A question to a knowledge graph is only its text."""

    AUTO_FOCUS = "#detail"

    def __init__(self, question: Question | str, steps: Sequence[Step]) -> None:
        super().__init__()
        self._asked = question if isinstance(question, Question) else None
        self._heading = titled(question) if isinstance(question, Question) else question
        self._steps = list(steps)
        bind(
            self, ("left", "move(-1)", tr("Back")), ("right", "move(1)", tr("Next")), priority=True
        )
        bind(self, ("escape", "dismiss", tr("Close")))

    def compose(self) -> ComposeResult:
        yield Static(one_line(self._heading), classes="heading")
        with Horizontal():
            yield OptionList(id="nodes", compact=True)
            with VerticalScroll(id="detail"):
                yield Static(id="step")
        yield self.footer()

    def footer(self) -> Widget:
        return Footer(compact=True)

    def on_mount(self) -> None:
        self.follow(self._steps)

    def follow(self, steps: Sequence[Step]) -> None:
        """Show the steps so far, of a question that may still be running."""
        self._steps = list(steps)
        for nodes in self.query("#nodes").results(OptionList):
            shown = nodes.highlighted or 0
            nodes.set_options(
                Text.assemble(one_line(s.node, "bold"), "\n", (cost(s), "dim")) for s in steps
            )
            nodes.highlighted = shown if steps else None

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self.query_one("#step", Static).update(
            step_view(self._asked, self._steps[event.option_index])
        )
        self.query_one("#detail").scroll_home(animate=False)

    def action_move(self, by: int) -> None:
        nodes = self.query_one("#nodes", OptionList)
        nodes.highlighted = (nodes.highlighted or 0) + by


class TraceApp(App[None]):
    """One trace, and nothing else."""

    TITLE = "Potard"
    CSS_PATH = "../potard.tcss"

    def __init__(self, question: str, steps: Sequence[Step]) -> None:
        super().__init__()
        self._trace = TraceScreen(question, steps)

    def on_mount(self) -> None:
        self.push_screen(self._trace, self.exit)
