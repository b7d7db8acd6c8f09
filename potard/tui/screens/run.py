from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Checkbox, DataTable, Input, Select, Static

from potard.display.answers import titled
from potard.display.language import tr
from potard.display.reports import chart_view
from potard.display.text import one_line
from potard.exams.question import Question, QuestionType
from potard.records import Trace
from potard.text import fold, letters
from potard.tui import jobs
from potard.tui.keys import bind
from potard.tui.loaded_run import LoadedRun
from potard.tui.screens.steps import StepScreen
from potard.tui.widgets.answer import AnswerView
from potard.tui.widgets.status import StatusBar
from potard.tui.workspace import Workspace

# A table takes a while to lay out each row, so rows are added as they come into reach.
_PAGE = 100


class RunScreen(Screen[None]):
    """A stored run: its scores, and its questions to filter, sort and open."""

    AUTO_FOCUS = "DataTable"

    def __init__(self, workspace: Workspace, loaded: LoadedRun) -> None:
        super().__init__()
        self._workspace = workspace
        self._loaded = loaded
        self._shown: list[Question] = []
        bind(
            self,
            ("ctrl+t", "trace", tr("Trace")),
            ("w", "toggle_box('wrong')", tr("Wrong only")),
            ("c", "toggle_box('doubtful')", tr("Doubtful first")),
            ("slash", "search", tr("Search")),
            ("escape", "dismiss", tr("Close")),
        )

    def compose(self) -> ComposeResult:
        loaded = self._loaded
        heading = tr("{}: {}, {} answered", loaded.run.folder.name, loaded.exam.name, loaded.count)
        yield Static(one_line(heading), classes="heading")
        if self._loaded.report:
            yield Static(chart_view(self._loaded.report), id="scores")
        with Horizontal(classes="row"):
            yield Input(placeholder=tr("Search"), compact=True)
            yield Select(
                [(kind.value, kind) for kind in QuestionType], prompt=tr("All types"), compact=True
            )
            yield Checkbox(tr("Wrong only"), id="wrong", compact=True)
            yield Checkbox(tr("Doubtful first"), id="doubtful", compact=True)
        with Horizontal():
            yield DataTable(cursor_type="row")
            yield AnswerView(self._workspace)
        yield StatusBar()

    def on_mount(self) -> None:
        table = self.query_one(DataTable)
        table.add_columns("", tr("Key"), "Potard", tr("Sure"), tr("Question"))
        self.watch(table, "scroll_y", self._add_rows, init=False)
        self._filter()

    @on(Input.Changed)
    @on(Select.Changed)
    @on(Checkbox.Changed)
    def _filter(self) -> None:
        loaded = self._loaded
        kind = self.query_one(Select).selection
        wanted = fold(self.query_one(Input).value)
        wrong_only = self.query_one("#wrong", Checkbox).value
        self._shown = [
            question
            for question in loaded.exam.questions
            if (not kind or loaded.answer(question).type == kind)
            and (not wrong_only or loaded.is_wrong(question))
            and (not wanted or wanted in loaded.searchable[question.id])
        ]
        if self.query_one("#doubtful", Checkbox).value:
            self._shown.sort(key=loaded.doubt, reverse=True)
        self.query_one(DataTable).clear()
        self._add_rows()

    def _add_rows(self) -> None:
        table = self.query_one(DataTable)
        loaded = self._loaded
        if table.row_count - table.scroll_y < _PAGE:
            for question in self._shown[table.row_count : table.row_count + _PAGE]:
                answer = loaded.answer(question)
                key = loaded.exam.keys.get(question.id)
                table.add_row(
                    Text("✘", "red")
                    if loaded.is_wrong(question)
                    else Text("✔" if key and answer.choice else "", "green"),
                    letters(key or ()).replace(", ", ""),
                    letters(answer.choice).replace(", ", ""),
                    "" if answer.confidence is None else f"{answer.confidence:4.0%}",
                    one_line(titled(question)),
                )

    def on_data_table_row_highlighted(self) -> None:
        if question := self._current:
            key = self._loaded.exam.keys.get(question.id)
            self.query_one(AnswerView).show(question, self._loaded.answer(question), key)

    @property
    def _current(self) -> Question | None:
        row = self.query_one(DataTable).cursor_row
        return self._shown[row] if 0 <= row < len(self._shown) else None

    @on(DataTable.RowSelected)
    def action_trace(self) -> None:
        def show(trace: Trace) -> None:
            self.app.push_screen(StepScreen(self._workspace, trace.question, trace.steps))

        if question := self._current:
            jobs.start(
                self,
                tr("Opening"),
                lambda _: self._loaded.run.trace(question.id),
                show,
                replace=True,
            )

    def action_toggle_box(self, name: str) -> None:
        self.query_one(f"#{name}", Checkbox).toggle()

    def action_search(self) -> None:
        self.query_one(Input).focus()

    def on_input_submitted(self) -> None:
        self.query_one(DataTable).focus()
