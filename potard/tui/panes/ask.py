from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList, Static, TextArea
from textual.widgets.option_list import Option
from textual.widgets.text_area import Edit, EditResult

from potard.display.language import tr
from potard.display.text import harmless, lines, one_line, plain
from potard.errors import PotardError
from potard.exams.formats import parse_exam
from potard.exams.question import Question
from potard.records import Step, Trace
from potard.text import plain_line_ends
from potard.tools.question_type import detect
from potard.tui import jobs
from potard.tui.keys import bind
from potard.tui.panes.pane import Pane
from potard.tui.screens.steps import StepScreen
from potard.tui.widgets.answer import AnswerView
from potard.tui.widgets.evidence import EvidenceList


class _Editor(TextArea):
    def edit(self, edit: Edit) -> EditResult:
        edit.text = harmless(plain_line_ends(edit.text).replace("\f", "\n"))
        return super().edit(edit)


class AskPane(Pane):
    """Paste a question or a paper, see how it was read, and have it answered."""

    FIRST_FOCUS = "TextArea"

    def compose(self) -> ComposeResult:
        self._question: Question | None = None
        self._steps: Sequence[Step] = []
        bind(
            self,
            ("ctrl+r", "answer", tr("Answer")),
            ("ctrl+t", "trace", tr("Trace")),
            ("ctrl+e", "explain", tr("Explain")),
            ("ctrl+n", "new", tr("New")),
            ("ctrl+o", "history", tr("History")),
            ("escape", "close_history", ""),
        )
        with Horizontal():
            with Vertical():
                yield _Editor(
                    placeholder=tr("Paste a question and its options, or a whole paper."),
                    highlight_cursor_line=False,
                )
                yield Static(id="progress")
                yield AnswerView(self.workspace)
            yield OptionList(id="history")

    def on_mount(self) -> None:
        self.query_one("#history").border_title = tr("History")
        self._list_history()

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        if text := event.text_area.text.strip():
            jobs.start(self, tr("Reading"), lambda _: _read(text), self._preview, replace=True)

    def _preview(self, reading: tuple[Text, Question | None]) -> None:
        summary, question = reading
        self._question, self._steps = None, []
        self.query_one("#progress", Static).update(summary)
        self.query_one(AnswerView).display = question is not None
        if question:
            self.query_one(AnswerView).show(question, None)

    def action_answer(self) -> None:
        text = self.query_one(TextArea).text
        self._answer(lambda: parse_exam(text, tr("The text")).questions)
        if self.query_one(AnswerView).display:
            self.query_one(TextArea).move_cursor((0, 0))
            self.query_one(EvidenceList).focus()

    def ask(self, question: Question) -> None:
        self._answer(lambda: [question])

    def _answer(self, read: Callable[[], Sequence[Question]]) -> None:
        def work(job: jobs.Job) -> None:
            questions = read()
            answerer = self.workspace.potard().answerer
            for done, question in enumerate(questions):
                job.progress(tr("Answering"), done, len(questions) if questions[1:] else 0)
                watch = partial(job.show, self._started, question)
                trace = answerer.trace(question, watch=watch)
                self.workspace.study.keep(trace)
                job.show(self._answered, trace)
            if questions[1:]:
                self.notify(tr("{} questions answered. Ctrl+O lists them.", len(questions)))

        self.workers.cancel_group(self, tr("Reading"))
        jobs.start(self, tr("Answering"), work, after=self._ended)

    def _ended(self) -> None:
        if self._question:
            self._follow(self._question, self._steps, None)

    def _started(self, question: Question, node: str, steps: Sequence[Step]) -> None:
        if not steps:
            self.query_one(AnswerView).show(question, None)
        self._follow(question, steps, node)

    def _answered(self, trace: Trace) -> None:
        self._list_history()
        self._show(trace)

    def _show(self, trace: Trace) -> None:
        self._follow(trace.question, trace.steps, None)
        self.query_one(AnswerView).show(trace.question, trace.answer)

    def _follow(self, question: Question, steps: Sequence[Step], running: str | None) -> None:
        self._question, self._steps = question, steps
        nodes = [plain(f"✔ {step.node}", "green") for step in steps]
        nodes += [plain(f"● {running}", "bold yellow")] if running else []
        self.query_one("#progress", Static).update(Text("  ").join(nodes))
        self.query_one(AnswerView).display = True
        for screen in self.app.screen_stack:
            if isinstance(screen, StepScreen) and screen.question is question:
                screen.follow(steps)

    def action_trace(self) -> None:
        if self._question:
            self.app.push_screen(StepScreen(self.workspace, self._question, self._steps))
        else:
            self.notify(tr("Ask a question first."))

    def action_explain(self) -> None:
        if not (question := self._question):
            self.notify(tr("Ask a question first."))
            return

        def work(_job: jobs.Job) -> Trace:
            explained = self.workspace.potard().answerer.explained(question, self._steps)
            self.workspace.study.keep(explained)
            return explained

        jobs.start(self, tr("Explaining"), work, self._answered)

    def action_new(self) -> None:
        self.query_one(TextArea).clear()
        self._preview((Text(), None))
        self.enter()

    def action_history(self) -> None:
        history = self.query_one("#history")
        self.set_class(not history.has_focus, "browsing")
        (self.query_one(EvidenceList) if history.has_focus else history).focus()

    def action_close_history(self) -> None:
        if self.query_one("#history").has_focus:
            self.action_history()

    def _list_history(self) -> None:
        asked = self.workspace.study.asked().items()
        history = self.query_one("#history", OptionList)
        history.set_options(Option(one_line(stem), str(n)) for n, stem in asked)
        history.highlighted = 0 if asked else None

    @on(OptionList.OptionSelected, "#history")
    def _reopen(self, event: OptionList.OptionSelected) -> None:
        with jobs.reporting(self.app):
            self._show(self.workspace.study.trace(int(str(event.option_id))))
        self.remove_class("browsing")
        self.query_one(EvidenceList).focus()


def _read(text: str) -> tuple[Text, Question | None]:
    try:
        exam = parse_exam(text, tr("The text"))
    except PotardError as error:
        return plain(str(error), "yellow"), None
    first, *others = exam.questions
    summary = (
        tr("Read as {} questions. The first:", len(exam.questions))
        if others
        else tr("Read as one question, of type {}:", detect(first).type)
    )
    if others and exam.keys:
        summary = f"{tr('To be marked by its keys, paste it in Practice (F2).')}\n{summary}"
    names = "; ".join(item.opening for item in exam.skipped[:3])
    left_out = tr("Not multiple-choice, and left out: {} ({})", len(exam.skipped), names)
    return lines(
        [plain(left_out, "yellow") if exam.skipped else None, Text(summary, "cyan")]
    ), first
