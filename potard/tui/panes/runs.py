from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import DataTable, Input, Static

from potard.batch.compare import compare
from potard.display.language import tr
from potard.display.text import bar, harmless, one_line
from potard.errors import PotardError
from potard.stores.runs import Run
from potard.tui import jobs
from potard.tui.keys import bind
from potard.tui.loaded_run import LoadedRun
from potard.tui.panes.pane import Pane, typed_path
from potard.tui.screens.choice import ChoiceScreen
from potard.tui.screens.comparison import ComparisonScreen
from potard.tui.screens.run import RunScreen

_Row = tuple[str, float | None]
"""How many of a run's questions are answered, and their EMR."""


class RunsPane(Pane):
    """Start a run, watch it, open one, or compare two."""

    def compose(self) -> ComposeResult:
        self._rows: dict[Path, _Row] = {}
        bind(self, ("c", "compare", tr("Compare")))
        with Horizontal(classes="row"):
            yield Input(
                placeholder=tr("An exam to answer, or a run's folder to open"),
                id="source",
                compact=True,
            )
            yield Input(placeholder=tr("First N"), type="integer", id="limit", compact=True)
        yield Static(
            tr("Enter starts or resumes it with your strategies. Enter on a run opens it."),
            classes="hint",
        )
        yield DataTable(cursor_type="row")

    def on_mount(self) -> None:
        # A cell that is drawn before its column has been measured would stay cut short.
        for label, width in {tr("Run"): 40, tr("Answered"): 13, "EMR": 5, "": 10}.items():
            self.query_one(DataTable).add_column(label, width=width)

    def enter(self) -> None:
        super().enter()
        self._refresh()

    def _refresh(self) -> None:
        def load(_job: jobs.Job) -> dict[Path, _Row]:
            return {folder: _row(folder) for folder in self.workspace.study.runs()}

        jobs.start(self, tr("Listing runs"), load, self._list, replace=True)

    def _list(self, rows: dict[Path, _Row]) -> None:
        table = self.query_one(DataTable)
        folders = list(rows)
        current = self._current
        self._rows = rows
        table.clear()
        for folder, (count, emr) in rows.items():
            score = ["", ""] if emr is None else [f"{emr:5.1f}", bar(emr / 100)]
            table.add_row(one_line(folder.name), count, *score)
        table.move_cursor(row=folders.index(current) if current in folders else 0)

    @property
    def _current(self) -> Path | None:
        return list(self._rows)[self.query_one(DataTable).cursor_row] if self._rows else None

    def on_input_submitted(self) -> None:
        typed, limit = (self.query_one(name, Input).value for name in ("#source", "#limit"))
        source = typed_path(typed)
        with jobs.reporting(self.app):
            if typed.strip() and source.is_dir():
                self.open(source)
            elif typed.strip():
                self._start(source, abs(int(limit or 0)) or None)

    def _start(self, exam: Path, limit: int | None) -> None:
        def work(job: jobs.Job) -> Path:
            potard = self.workspace.potard()
            folder = (self.workspace.home.root / "runs" / potard.run_name(exam, limit)).resolve()
            self.workspace.study.remember(folder)

            def progress(_task: str, done: int, total: int) -> None:
                job.progress(tr("Answering"), done, total)
                row = {folder: (f"{done}/{total}", None)}
                job.show(lambda: self._list(row | self._rows | row))

            potard.run(exam, folder, limit=limit, progress=progress)
            return folder

        def finish(folder: Path) -> None:
            self.notify(tr("The run {} has finished.", harmless(folder.name)), markup=False)

        self.query_one(DataTable).focus()
        jobs.start(self, tr("Answering"), work, finish, after=self._refresh)

    @on(DataTable.RowSelected)
    def _open_selected(self, event: DataTable.RowSelected) -> None:
        self.open(list(self._rows)[event.cursor_row])

    def open(self, folder: Path) -> None:
        def show(loaded: LoadedRun) -> None:
            self.workspace.study.remember(folder)
            self.app.push_screen(RunScreen(self.workspace, loaded), lambda _: self._refresh())

        jobs.start(self, tr("Opening"), lambda _: LoadedRun.load(Run(folder)), show)

    def action_compare(self) -> None:
        first = self._current
        if first is None or len(self._rows) < 2:
            self.notify(tr("Comparing takes two runs."))
            return

        def compare_with(second: Path | None) -> None:
            if second:
                title = f"{first.name} → {second.name}"
                jobs.start(
                    self,
                    tr("Opening"),
                    lambda _: compare(first, second),
                    lambda result: self.app.push_screen(ComparisonScreen(title, result)),
                )

        others = [(folder.name, folder) for folder in self._rows if folder != first]
        self.app.push_screen(ChoiceScreen(tr("Compare with"), others), compare_with)


def _row(folder: Path) -> _Row:
    try:
        tally = Run(folder).tally()
    except PotardError:  # Opening it will say why.
        return "?", None
    return f"{tally.answered}/{tally.questions}", tally.emr
