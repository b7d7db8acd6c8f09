from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from textual import on
from textual.app import ComposeResult
from textual.widgets import DataTable, Input, Static

from potard.display.answers import evidence_view
from potard.display.language import tr
from potard.display.text import one_line
from potard.records import Evidence
from potard.stores.library import IndexedFile
from potard.tui import jobs
from potard.tui.keys import bind
from potard.tui.panes.pane import Pane, typed_path
from potard.tui.widgets.evidence import EvidenceList

if TYPE_CHECKING:
    from potard.tools.indexing.indexer import IndexReport

_RESULTS = 10


class LibraryPane(Pane):
    """See what is indexed, add and remove files, and search."""

    def compose(self) -> ComposeResult:
        self._files: list[IndexedFile] = []
        bind(self, ("delete", "remove", tr("Remove from library")))
        yield Input(
            placeholder=tr("A file or folder to add: PDF, DOCX, PPTX, text"), id="add", compact=True
        )
        yield Static(id="size", classes="hint")
        yield DataTable(cursor_type="row")
        yield Input(placeholder=tr("Search the library"), id="search", compact=True)
        yield EvidenceList(self.workspace)

    def on_mount(self) -> None:
        self.query_one(DataTable).add_columns(tr("Passages"), tr("File"), tr("Folder"))

    def enter(self) -> None:
        super().enter()
        self._list()

    def _list(self) -> None:
        self._files = self.workspace.library.files()
        table = self.query_one(DataTable).clear()
        for file in self._files:
            path = Path(file.path)
            table.add_row(
                f"{file.passages:>8}", one_line(path.name), one_line(path.parent.name, "dim")
            )
        size = tr("Files: {}. Passages: {}.", len(self._files), len(self.workspace.library))
        self.query_one("#size", Static).update(size if self._files else tr("The library is empty."))

    @on(Input.Submitted, "#add")
    def _add(self, event: Input.Submitted) -> None:
        if event.value.strip():
            path = typed_path(event.value)
            jobs.start(
                self,
                tr("Indexing"),
                lambda job: self.workspace.potard().index(path, progress=job.progress),
                self._changed,
                after=self._list,
            )

    def action_remove(self) -> None:
        table = self.query_one(DataTable)
        if self._files and table.has_focus:
            path = Path(self._files[table.cursor_row].path)
            jobs.start(
                self,
                tr("Removing"),
                lambda _: self.workspace.potard().tools.indexer.remove([path]),
                self._changed,
                after=self._list,
            )

    def _changed(self, report: "IndexReport") -> None:
        self.query_one("#add", Input).clear()
        if report.errors:
            jobs.complain(self.app, "\n".join(report.errors[:5]))
        counts = map(
            len, (report.indexed, report.unchanged, report.removed, report.skipped + report.errors)
        )
        self.notify(tr("{} indexed, {} unchanged, {} removed, {} skipped.", *counts))

    @on(Input.Submitted, "#search")
    def _search(self, event: Input.Submitted) -> None:
        def find(_job: jobs.Job) -> list[Evidence]:
            wider = {"shortlist": 2 * _RESULTS, "sentences": _RESULTS}
            tools = self.workspace.potard().tools.variant(retrieval=wider)
            return tools.search("", [event.value], tools.settings.retrieval.floor)[0].kept

        if event.value.strip() and self._files:
            jobs.start(self, tr("Searching"), find, partial(self._found, event.value), replace=True)

    def _found(self, query: str, found: list[Evidence]) -> None:
        results = self.query_one(EvidenceList)
        rows = [(evidence_view(evidence, query), evidence) for evidence in found]
        results.show(rows or [(evidence_view(None, query), None)])
        if self.query_one("#search").has_focus:
            results.focus()
