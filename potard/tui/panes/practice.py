from collections import deque
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.message import Message
from textual.widgets import Button, Input, SelectionList, Static

from potard.display.answers import beside, evidence_view, stem_view
from potard.display.language import tr
from potard.display.text import lines, plain
from potard.errors import PotardError
from potard.exams.formats import read_exam
from potard.exams.question import Labels, Question
from potard.exams.scoring import exam_points
from potard.home import SAMPLE
from potard.records import Evidence
from potard.stores.study import Card
from potard.text import letters
from potard.tui import jobs
from potard.tui.keys import bind
from potard.tui.panes.pane import Pane, typed_path
from potard.tui.widgets.evidence import EvidenceList


class PracticePane(Pane):
    """Take a keyed paper. Only the official key is shown here: Potard's opinion is in Ask."""

    @dataclass
    class OpinionWanted(Message):
        question: Question

    def compose(self) -> ComposeResult:
        self._cards: list[Card] = []
        self._queue: deque[Card] = deque()
        self._marked: Card | None = None
        bind(
            self,
            ("ctrl+r", "go_on", tr("Submit, then next")),
            ("ctrl+t", "opinion", tr("Ask Potard")),
        )
        with Horizontal(classes="row"):
            yield Input(
                placeholder=tr("A keyed paper's path, or Enter for the sample"), compact=True
            )
            yield Button(id="missed", compact=True)
        yield Static(id="tally", classes="hint")
        with VerticalScroll(classes="stem", can_focus=False):
            yield Static(id="stem")
        yield Static(id="outcome")
        yield SelectionList[str](compact=True)
        yield Static(id="options")
        yield EvidenceList(self.workspace)

    def enter(self) -> None:
        self._tally()
        self.FIRST_FOCUS = (
            "EvidenceList" if self._marked else "SelectionList" if self._queue else "Input"
        )
        super().enter()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        path = typed_path(event.value) if event.value.strip() else SAMPLE / "exam.txt"
        jobs.start(self, tr("Reading"), lambda _: _cards(path), self._begin)

    @on(Button.Pressed, "#missed")
    def _review(self) -> None:
        self._begin(self.workspace.study.missed())

    def _begin(self, cards: list[Card]) -> None:
        """Go on where the last sitting stopped: the unseen, then the missed; or start again."""
        points = self.workspace.study.points()
        waiting = [card for card in cards if points.get(card.name, 0) < 1]
        self._cards = cards
        self.query_one(Input).clear()
        self._queue = deque(sorted(waiting, key=lambda card: card.name in points) or cards)
        self._present()

    def action_go_on(self) -> None:
        if self._marked:
            self._present()
        elif self._queue:
            self._submit(frozenset(self.query_one(SelectionList).selected))

    def _present(self) -> None:
        self._marked = None
        self.set_classes("asking" if self._queue else "")
        question = self._queue[0].question if self._queue else None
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
        text = self._queue[0].question.options[event.selection.value] if self._queue else ""
        self.query_one("#options", Static).update(
            plain(text if len(text) > self.size.width - 12 else "")
        )

    def _submit(self, ticked: Labels) -> None:
        card = self._marked = self._queue.popleft()
        points = exam_points(ticked, card.key)
        with jobs.reporting(self.app):
            self.workspace.study.attempt(card, points)
        if points < 1:
            self._queue.append(card)
        self.set_classes("marked")
        outcome = tr(
            "Points: {:g}. Official key: {}. You ticked: {}.",
            points,
            letters(card.key),
            letters(ticked),
        )
        self.query_one("#outcome", Static).update(
            Text(outcome, "bold green" if points == 1 else "bold red")
        )
        self._explain(card, ticked, None)
        self.enter()

        def find(_job: jobs.Job) -> dict[str, Evidence]:
            return self.workspace.potard().evidence(card.question)

        jobs.start(
            self, tr("Finding evidence"), find, partial(self._explain, card, ticked), replace=True
        )

    def _explain(self, card: Card, ticked: Labels, found: dict[str, Evidence] | None) -> None:
        if card is not self._marked:
            return
        rows = []
        for label, text in card.question.options.items():
            is_right, evidence = (label in ticked) == (label in card.key), (found or {}).get(label)
            margin = Text.assemble(
                (
                    f"{'[x]' if label in ticked else '[ ]'} {label.upper()} ",
                    "green" if is_right else "red",
                ),
                ("  " if is_right else "✘ ", "red"),
                (f"{tr('key') if label in card.key else '':<3}", "bold"),
            )
            quote = (
                None if found is None else evidence_view(evidence, f"{card.question.stem} {text}")
            )
            rows.append((beside(margin, lines([plain(text), quote])), evidence))
        self.query_one(EvidenceList).show(rows)

    def _tally(self) -> None:
        points = self.workspace.study.points()
        missed = sum(value < 1 for value in points.values())
        self.query_one("#missed", Button).label = tr("Review missed ({})", missed)
        self.query_one("#missed").disabled = not missed
        tried = [points[card.name] for card in self._cards if card.name in points]
        tally = tr(
            "Tried {} of {}. Exam points: {:g}. To go: {}.",
            len(tried),
            len(self._cards),
            round(sum(tried), 1),
            len(self._queue),
        )
        self.query_one("#tally", Static).update(tally if self._cards else "")

    def action_opinion(self) -> None:
        if self._marked:
            self.post_message(self.OpinionWanted(self._marked.question))
        else:
            self.notify(tr("Submit your own answer first."))


def _cards(path: Path) -> list[Card]:
    exam = read_exam(path)
    if not exam.keys:
        raise PotardError(tr("{} has no key to mark you by.", exam.name))
    return [Card(question=q, key=exam.keys[q.id]) for q in exam.questions if q.id in exam.keys]
