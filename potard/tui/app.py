"""The app: its tabs, its jobs' status, and the first launch."""

import logging
from collections.abc import Iterable
from functools import partial
from typing import Any

from textual import on
from textual.app import App, ComposeResult, SystemCommand
from textual.reactive import var
from textual.screen import Screen
from textual.widgets import TabbedContent, TabPane

from potard.display.language import tr, use_language
from potard.home import SAMPLE
from potard.tui import jobs
from potard.tui.jobs import Activity
from potard.tui.keys import bind
from potard.tui.loaded_run import LoadedRun
from potard.tui.panes.ask import AskPane
from potard.tui.panes.library import LibraryPane
from potard.tui.panes.pane import Pane
from potard.tui.panes.practice import PracticePane
from potard.tui.panes.runs import RunsPane
from potard.tui.panes.strategies import StrategiesPane
from potard.tui.screens.run import RunScreen
from potard.tui.screens.welcome import WelcomeScreen
from potard.tui.widgets.status import StatusBar
from potard.tui.workspace import Workspace

_WIDE = 120


class PotardApp(App[None]):
    TITLE = "Potard"
    CSS_PATH = "potard.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (_WIDE, "-wide")]

    activity: var[Activity | None] = var(None, bindings=True)

    def __init__(self, workspace: Workspace, run: LoadedRun | None = None) -> None:
        super().__init__()
        use_language(workspace.settings.language)
        self.workspace = workspace
        self._first_run = run
        self._activities: dict[object, Activity] = {}
        self._tabs: dict[str, tuple[str, type[Pane]]] = {
            "ask": (tr("Ask"), AskPane),
            "practice": (tr("Practice"), PracticePane),
            "runs": (tr("Runs"), RunsPane),
            "library": (tr("Library"), LibraryPane),
            "strategies": (tr("Strategies"), StrategiesPane),
        }
        for number, name in enumerate(self._tabs, 1):
            bind(self, (f"f{number}", f"tab('{name}')", ""), priority=True)
        bind(
            self, ("ctrl+g", "cancel", tr("Cancel")), ("ctrl+q", "quit", tr("Quit")), priority=True
        )

    def compose(self) -> ComposeResult:
        with TabbedContent():
            for number, (name, (title, _)) in enumerate(self._tabs.items(), 1):
                yield TabPane(f"F{number} {title}", id=name)
        yield StatusBar()

    def on_mount(self) -> None:
        home = self.workspace.home
        if self._first_run:
            self.push_screen(RunScreen(self.workspace, self._first_run))
        elif not home.config.exists() and not len(self.workspace.library):
            self.push_screen(WelcomeScreen(), self._set_up)

    @on(TabbedContent.TabActivated)
    async def _enter(self, event: TabbedContent.TabActivated) -> None:
        """A tab is built when it is first shown, which keeps the first frame quick."""
        if not event.pane.children:
            await event.pane.mount(self._tabs[str(event.pane.id)][1](self.workspace))
        event.pane.query_one(Pane).enter()

    def action_tab(self, name: str) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self.screen.set_focus(None)  # A focused widget would pull its own tab back into view.
        self.screen.query_one(TabbedContent).active = name

    @on(PracticePane.OpinionWanted)
    def _ask(self, event: PracticePane.OpinionWanted) -> None:
        self.action_tab("ask")
        self.screen.query_one(AskPane).ask(event.question)

    def on_activity(self, activity: Activity) -> None:
        self._activities.pop(activity.job, None)
        if activity.task:
            self._activities[activity.job] = activity
        self.activity = next(reversed(self._activities.values()), None)

    def report(self, record: logging.LogRecord) -> None:
        """Show what the library logs: downloads and conversions, as the running job's task."""
        if record.levelno > logging.INFO:
            self.notify(record.getMessage(), severity="warning", markup=False)
        elif self.activity:
            self.post_message(Activity(self.activity.job, record.getMessage()))

    def check_action(self, action: str, _parameters: tuple[object, ...]) -> bool:
        return action != "cancel" or self.activity is not None

    def action_cancel(self) -> None:
        self.workers.cancel_all()
        self.notify(tr("Stopping after the current step. What is done is kept."))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for name, (title, _) in self._tabs.items():
            yield SystemCommand(title, tr("Go to this tab"), partial(self.action_tab, name))
        yield SystemCommand(tr("Light or dark"), tr("Switch the colours"), self.action_toggle_dark)
        yield SystemCommand(
            tr("Set up"),
            tr("Choose a preset, try the sample"),
            lambda: self.push_screen(WelcomeScreen(), self._set_up),
        )
        yield from super().get_system_commands(screen)

    def _set_up(self, choice: tuple[str, bool] | None) -> None:
        if choice is None:
            return
        preset, with_sample = choice

        def work(job: jobs.Job) -> None:
            from potard.onboarding import for_sample, set_up

            home = self.workspace.home
            set_up(home, preset, job.progress)
            self.workspace.reload()
            if with_sample:
                own = Workspace(
                    home.apart(home.root / "sample"),
                    None,
                    for_sample(self.workspace.settings),
                    **self.workspace.extras,
                )
                potard = own.potard()
                exam = SAMPLE / "exam.txt"
                potard.index(SAMPLE / "notes", progress=job.progress)
                run = potard.run(exam, own.home.root / potard.run_name(exam), progress=job.progress)
                loaded = LoadedRun.load(run)
                job.show(lambda: self.push_screen(RunScreen(own, loaded)))
            else:
                self.notify(tr("Ready."))

        jobs.start(self, tr("Setting up"), work)
