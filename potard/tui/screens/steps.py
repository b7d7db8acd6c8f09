from collections.abc import Sequence
from functools import partial

from potard.agent.replay import Correction
from potard.config import strategy_names
from potard.display.language import tr
from potard.exams.question import Question, QuestionType
from potard.records import Answer, Step, Trace
from potard.tui import jobs
from potard.tui.keys import bind
from potard.tui.screens.choice import ChoiceScreen
from potard.tui.screens.outcomes import OutcomesScreen
from potard.tui.screens.trace import TraceScreen
from potard.tui.widgets.status import StatusBar
from potard.tui.workspace import Workspace


class StepScreen(TraceScreen):
    """A trace that can be corrected and replayed."""

    def __init__(self, workspace: Workspace, question: Question, steps: Sequence[Step]) -> None:
        super().__init__(question, steps)
        self.question = question
        self._workspace = workspace
        bind(
            self,
            ("t", "correct_type", tr("Type")),
            ("d", "drop_passage", tr("Drop")),
            ("e", "explain", tr("Explain")),
            ("s", "swap_strategy", tr("Strategy")),
            ("escape", "dismiss", tr("Close")),
        )

    def footer(self) -> StatusBar:
        return StatusBar()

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

    def action_explain(self) -> None:
        def work(_job: jobs.Job) -> Sequence[Step]:
            return self._workspace.potard().answerer.explained(self.question, self._steps).steps

        def show(steps: Sequence[Step]) -> None:
            self.follow(steps)
            self.action_move(len(steps))

        jobs.start(self, tr("Explaining"), work, show)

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
