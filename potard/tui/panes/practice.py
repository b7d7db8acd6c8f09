from dataclasses import dataclass
from functools import partial

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.events import Paste
from textual.message import Message
from textual.widgets import Button, Input, SelectionList, Static

from potard.display.answers import beside, evidence_view, stem_view
from potard.display.language import tr
from potard.display.text import lines, plain
from potard.exams.formats import parse_exam, read_exam
from potard.exams.question import Exam, Keyed, Labels, Question
from potard.home import SAMPLE
from potard.records import Evidence
from potard.text import letters
from potard.tui import jobs
from potard.tui.exporting import export_missed
from potard.tui.keys import bind
from potard.tui.panes.pane import Pane, typed_path
from potard.tui.sitting import Sitting
from potard.tui.widgets.evidence import EvidenceList
from potard.tui.widgets.paper_input import PaperInput


class _Ticks(SelectionList[str]):
    def action_select(self) -> None:
        """Textual ticks a moment later, by when a second key may have moved the cursor."""
        if self.highlighted is not None:
            self.toggle(self.get_option_at_index(self.highlighted))


class PracticePane(Pane):
    """Take a keyed paper. Only the official key is shown here: Potard's opinion is in Ask."""

    @dataclass
    class OpinionWanted(Message):
        question: Question

    def compose(self) -> ComposeResult:
        self._sitting = Sitting(self.workspace.study, [])
        self._marked: Keyed | None = None
        bind(
            self,
            ("ctrl+r", "go_on", tr("Submit, then next")),
            ("ctrl+t", "opinion", tr("Ask Potard")),
            ("ctrl+s", "export", tr("Export")),
        )
        with Horizontal(classes="row"):
            yield PaperInput(
                placeholder=tr("Paste a keyed paper or its path. Enter: the sample"), compact=True
            )
            yield Button(id="missed", compact=True)
        yield Static(id="tally", classes="hint")
        with VerticalScroll(classes="stem", can_focus=False):
            yield Static(id="stem")
        yield Static(id="outcome")
        yield _Ticks(compact=True)
        yield Static(id="options")
        yield EvidenceList(self.workspace)

    def enter(self) -> None:
        self._tally()
        waiting = "SelectionList" if self._sitting.current else "Input"
        self.query("EvidenceList" if self._marked else waiting).first().focus()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._read(event.value)

    @on(Paste)
    @on(PaperInput.Pasted)
    def _read_pasted(self, event: Paste | PaperInput.Pasted) -> None:
        self._read(event.text)

    def _read(self, text: str) -> None:
        def read(_job: jobs.Job) -> Exam:
            if len(text.strip().splitlines()) > 1:
                return parse_exam(text, tr("The text"))
            return read_exam(typed_path(text) if text.strip() else SAMPLE / "exam.txt")

        jobs.start(self, tr("Reading"), read, self._begin)

    @on(Button.Pressed, "#missed")
    def _review(self) -> None:
        self._begin(self.workspace.study.missed())

    def _begin(self, exam: Exam) -> None:
        if not exam.keys:
            jobs.complain(self.app, tr("{} has no key to mark you by.", exam.name))
            return
        self._sitting = Sitting(self.workspace.study, exam.keyed())
        self.query_one(Input).clear()
        self._present()

    def action_go_on(self) -> None:
        if self._marked:
            self._present()
        elif item := self._sitting.current:
            with jobs.reporting(self.app):
                self._submit(item, frozenset(self.query_one(SelectionList).selected))

    def _present(self) -> None:
        self._marked = None
        item = self._sitting.current
        self.set_classes("asking" if item else "")
        question = item.question if item else None
        self.query_one("#stem", Static).update(
            stem_view(question) if question else tr("Every question is now right.")
        )
        ticks = self.query_one(SelectionList).clear_options()
        if question:
            ticks.add_options(
                (plain(f"{k.upper()}  {text}"), k) for k, text in question.options.items()
            )
            ticks.highlighted = 0
        self.query_one("#outcome", Static).update(
            Text(tr("Space ticks an option.") if question else "", "dim")
        )
        self.enter()

    def on_selection_list_selection_highlighted(
        self, event: SelectionList.SelectionHighlighted[str]
    ) -> None:
        """The list cuts a long option, so the one under the cursor is also shown whole."""
        item = self._sitting.current
        text = item.question.options.get(event.selection.value, "") if item else ""
        self.query_one("#options", Static).update(
            plain(text if len(text) > self.size.width - 12 else "")
        )

    def _submit(self, item: Keyed, ticked: Labels) -> None:
        points = self._sitting.submit(ticked)
        self._marked = item
        self.set_classes("marked")
        outcome = tr(
            "Points: {:g}. Official key: {}. You ticked: {}.",
            points,
            letters(item.key),
            letters(ticked),
        )
        self.query_one("#outcome", Static).update(
            Text(outcome, "bold green" if points == 1 else "bold red")
        )
        self._explain(item, ticked, None)
        self.enter()

        def find(_job: jobs.Job) -> dict[str, Evidence]:
            return self.workspace.potard().evidence(item.question)

        jobs.start(
            self, tr("Finding evidence"), find, partial(self._explain, item, ticked), replace=True
        )

    def _explain(self, item: Keyed, ticked: Labels, found: dict[str, Evidence] | None) -> None:
        if item is not self._marked:
            return
        remarks = {
            (True, True): tr("right"),
            (True, False): tr("wrong"),
            (False, True): tr("missed"),
            (False, False): "",
        }
        width = max(map(len, remarks.values()))
        rows = []
        for label, text in item.question.options.items():
            is_right = (label in ticked) == (label in item.key)
            evidence = (found or {}).get(label)
            remark = remarks[label in ticked, label in item.key]
            box = "[x]" if label in ticked else "[ ]"
            margin = Text(
                f"{box} {label.upper()} {remark:<{width}}", "green" if is_right else "red"
            )
            quote = (
                None if found is None else evidence_view(evidence, f"{item.question.stem} {text}")
            )
            rows.append((beside(margin, lines([plain(text), quote])), evidence))
        self.query_one(EvidenceList).show(rows)

    def _tally(self) -> None:
        missed = self.workspace.study.count_missed()
        self.query_one("#missed", Button).label = tr("Review missed ({})", missed)
        self.query_one("#missed").disabled = not missed
        sitting = self._sitting
        tally = tr(
            "Tried {} of {}. Exam points: {:g}. To go: {}.",
            len(sitting.points),
            len(sitting),
            round(sum(sitting.points.values()), 1),
            len(sitting.queue),
        )
        self.query_one("#tally", Static).update(tally if sitting else "")

    def action_export(self) -> None:
        export_missed(self, self.workspace)

    def action_opinion(self) -> None:
        if self._marked:
            self.post_message(self.OpinionWanted(self._marked.question))
        else:
            self.notify(tr("Submit your own answer first."))
