from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.screen import Screen
from textual.widgets import OptionList, Static

from potard.agent.replay import Correction
from potard.config import strategy_names
from potard.display.language import tr
from potard.display.steps import cost, step_view
from potard.display.text import one_line
from potard.exams.question import Question, QuestionType
from potard.records import Answer, Step, Trace
from potard.tui import jobs
from potard.tui.keys import bind
from potard.tui.screens.choice import ChoiceScreen
from potard.tui.screens.outcomes import OutcomesScreen
from potard.tui.widgets.status import StatusBar
from potard.tui.workspace import Workspace


class StepScreen(Screen[None]):
    """A trace, node by node, to be corrected and replayed."""

    AUTO_FOCUS = "#detail"

    def __init__(self, workspace: Workspace, question: Question, steps: Sequence[Step]) -> None:
        super().__init__()
        self.question = question
        self._workspace = workspace
        self._steps = list(steps)
        bind(
            self, ("left", "move(-1)", tr("Back")), ("right", "move(1)", tr("Next")), priority=True
        )
        bind(
            self,
            ("t", "correct_type", tr("Type")),
            ("d", "drop_passage", tr("Drop passage")),
            ("s", "swap_strategy", tr("Strategy")),
            ("escape", "dismiss", tr("Close")),
        )

    def compose(self) -> ComposeResult:
        yield Static(one_line(self.question.stem), classes="heading")
        with Horizontal():
            yield OptionList(id="nodes", compact=True)
            with VerticalScroll(id="detail"):
                yield Static(id="step")
        yield StatusBar()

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
            step_view(self.question, self._steps[event.option_index])
        )
        self.query_one("#detail").scroll_home(animate=False)

    def action_move(self, by: int) -> None:
        nodes = self.query_one("#nodes", OptionList)
        nodes.highlighted = (nodes.highlighted or 0) + by

    def action_correct_type(self) -> None:
        self._offer(
            tr("Replay with the type"), [(kind, Correction(type=kind)) for kind in QuestionType]
        )

    def action_drop_passage(self) -> None:
        retrievals = (
            found for step in self._steps for found in (step.update.retrievals or {}).values()
        )
        kept = {evidence.text: evidence.passage for found in retrievals for evidence in found.kept}
        self._offer(
            tr("Replay without the passage of"),
            [(text, Correction(passage=n)) for text, n in kept.items()],
        )

    def action_swap_strategy(self) -> None:
        self._offer(
            tr("Replay with the strategy"),
            [(name, Correction(strategy=name)) for name in strategy_names()],
        )

    def _offer(self, title: str, choices: list[tuple[str, Correction]]) -> None:
        if choices and self._steps:
            self.app.push_screen(
                ChoiceScreen(title, choices), partial(self._replay, title, choices)
            )
        else:
            self.notify(tr("No evidence found."))

    def _replay(
        self, title: str, choices: list[tuple[str, Correction]], chosen: Correction | None
    ) -> None:
        if chosen is None:
            return
        label = next(f"{title} {name}" for name, correction in choices if correction is chosen)
        steps = self._steps
        before = steps[-1].update.answer or Answer(id=self.question.id, status="failed", error="…")

        def replay(job: jobs.Job) -> Trace:
            answerer = self._workspace.potard().answerer
            if strategy := chosen.strategy or (None if chosen.type else before.strategy):
                answerer = answerer.variant(strategy=strategy)
            return answerer.trace(
                self.question, chosen.apply(steps), lambda node, _: job.progress(node)
            )

        def compare(after: Trace) -> None:
            def step_through(wanted: bool | None) -> None:
                if wanted:
                    self.app.push_screen(StepScreen(self._workspace, self.question, after.steps))

            self.app.push_screen(
                OutcomesScreen(self._workspace, label, before, after), step_through
            )

        jobs.start(self, tr("Replaying"), replay, compare)
