from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Footer, ProgressBar, Static

from potard.display.text import one_line
from potard.tui.jobs import Activity


class StatusBar(Vertical):
    """The latest job's progress, above the keys."""

    def compose(self) -> ComposeResult:
        with Horizontal(id="activity"):
            yield Static(id="task")
            yield ProgressBar(show_percentage=False)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.watch(self.app, "activity", self._show)

    def _show(self, activity: Activity | None) -> None:
        self.query_one("#activity").display = activity is not None
        counted = activity is not None and activity.total > 0
        self.query_one(ProgressBar).display = counted
        if activity:
            count = f" {activity.done}/{activity.total}" if counted else "…"
            self.query_one("#task", Static).update(one_line(f"{activity.task}{count}"))
            self.query_one(ProgressBar).update(total=activity.total or 1, progress=activity.done)
