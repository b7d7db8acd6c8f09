from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.coordinate import Coordinate
from textual.widgets import DataTable, Input, Static

from potard.batch.compare import compare
from potard.display.language import tr
from potard.display.text import bar, harmless, one_line
from potard.errors import PotardError
from potard.stores.runs import Run
from potard.tui import jobs
from potard.tui.keys import bind
from potard.tui.panes.pane import Pane, typed_path
from potard.tui.screens.choice import ChoiceScreen
from potard.tui.screens.comparison import ComparisonScreen
from potard.tui.screens.run import LoadedRun, RunScreen


class RunsPane(Pane):
    """Start a run, watch it, open one, or compare two."""

    def compose(self) -> ComposeResult:
        self._folders: list[Path] = []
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
        self.query_one(DataTable).add_columns(tr("Run"), tr("Answered"), "EMR", "")

    def enter(self) -> None:
        super().enter()
        self._refresh()

    def _refresh(self) -> None:
        jobs.start(
            self,
            tr("Listing runs"),
            lambda _: [_row(f) for f in self.workspace.study.runs()],
            self._list,
        )

    def _list(self, rows: list[tuple[Path, str, float | None]]) -> None:
        table = self.query_one(DataTable)
        cursor, self._folders = table.cursor_row, [folder for folder, _, _ in rows]
        table.clear()
        for folder, count, emr in rows:
            table.add_row(
                one_line(folder.name),
                count,
                *(["", ""] if emr is None else [f"{emr:5.1f}", bar(emr / 100)]),
            )
        table.move_cursor(row=cursor)

    def on_input_submitted(self) -> None:
        typed, limit = (self.query_one(name, Input).value for name in ("#source", "#limit"))
        if typed.strip():
            source = typed_path(typed)
            self.open(source) if source.is_dir() else self._start(
                source, int(limit) if limit.isdigit() else None
            )

    def _start(self, exam: Path, limit: int | None) -> None:
        def work(job: jobs.Job) -> Path:
            potard = self.workspace.potard()
            folder = self.workspace.home.root / "runs" / potard.run_name(exam, limit or None)
            self.workspace.study.remember(folder)

            def progress(_task: str, done: int, total: int) -> None:
                job.progress(tr("Answering"), done, total)
                job.show(self._count, folder, f"{done}/{total}")

            potard.run(exam, folder, limit=limit or None, progress=progress)
            return folder

        def finish(folder: Path) -> None:
            self._refresh()
            self.notify(tr("The run {} has finished.", harmless(folder.name)), markup=False)

        self.query_one(DataTable).focus()
        jobs.start(self, tr("Answering"), work, finish)

    def _count(self, folder: Path, count: str) -> None:
        if folder.resolve() in self._folders:
            cell = Coordinate(self._folders.index(folder.resolve()), 1)
            self.query_one(DataTable).update_cell_at(cell, count, update_width=True)
        else:
            self._refresh()

    @on(DataTable.RowSelected)
    def _open_selected(self, event: DataTable.RowSelected) -> None:
        self.open(self._folders[event.cursor_row])

    def open(self, folder: Path) -> None:
        def show(loaded: LoadedRun) -> None:
            self.workspace.study.remember(folder)
            self.app.push_screen(RunScreen(self.workspace, loaded), lambda _: self._refresh())

        jobs.start(self, tr("Opening"), lambda _: LoadedRun.load(Run(folder)), show)

    def action_compare(self) -> None:
        if len(self._folders) < 2:
            self.notify(tr("Comparing takes two runs."))
            return
        first = self._folders[self.query_one(DataTable).cursor_row]

        def compare_with(second: Path | None) -> None:
            if second:
                title = f"{first.name} → {second.name}"
                jobs.start(
                    self,
                    tr("Opening"),
                    lambda _: compare(first, second),
                    lambda result: self.app.push_screen(ComparisonScreen(title, result)),
                )

        others = [(folder.name, folder) for folder in self._folders if folder != first]
        self.app.push_screen(ChoiceScreen(tr("Compare with"), others), compare_with)


def _row(folder: Path) -> tuple[Path, str, float | None]:
    try:
        loaded = LoadedRun.load(Run(folder))
    except PotardError:  # Opening it will say why.
        return folder, "?", None
    is_whole = len(loaded.answers) == len(loaded.exam.questions)
    return (
        folder,
        f"{len(loaded.answers)}/{len(loaded.exam.questions)}",
        loaded.report.emr if loaded.report and is_whole else None,
    )
