from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Static

from potard.display.answers import option_view, outcome_view, stem_view
from potard.display.text import plain
from potard.exams.question import Labels, Question
from potard.records import Answer
from potard.tui.widgets.evidence import EvidenceList
from potard.tui.workspace import Workspace


class AnswerView(Vertical):
    """A question, the outcome, and each option with its bar and evidence."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="stem", can_focus=False):
            yield Static(id="stem")
        yield Static(id="outcome")
        yield EvidenceList(self._workspace)

    def show(self, question: Question, answer: Answer | None, key: Labels | None = None) -> None:
        """With no answer, the question as it was read."""
        self.query_one("#stem", Static).update(stem_view(question))
        self.query_one(EvidenceList).show(
            (option_view(question, answer, label), answer.evidence.get(label))
            if answer
            else (plain(f"  {label.upper()}  {text}"), None)
            for label, text in question.options.items()
        )
        outcome = self.query_one("#outcome", Static)
        outcome.display = answer is not None
        outcome.update(outcome_view(answer, key) if answer else "")
