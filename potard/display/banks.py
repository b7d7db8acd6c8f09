"""How a checked bank of questions looks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.text import Text

from potard.display.answers import option_view, stem_view
from potard.display.text import lines, plain
from potard.exams.check import Checked
from potard.text import letters

if TYPE_CHECKING:
    from potard.batch.doubts import Doubt, Doubts


def checked_view(checked: Checked) -> Text:
    """The defects come last, where a long list leaves them on the screen."""
    parts = [plain(f"Not multiple-choice: {item}", "yellow") for item in checked.skipped]
    is_defect = any(defect.kind == "no key" for defect in checked.defects)
    for what, ids in (
        ("No key", [] if is_defect else checked.unkeyed),
        ("Needs a picture", checked.pictures),
    ):
        if ids:
            named = "every question" if len(ids) == checked.questions else ", ".join(ids)
            parts.append(plain(f"{what}: {named}", "yellow"))
    parts += (plain(f"Defect: {defect.message}", "red") for defect in checked.defects)
    summary = (
        f"Questions: {checked.questions}. Defects: {len(checked.defects)}. "
        f"Not multiple-choice: {len(checked.skipped)}."
    )
    return lines([*parts, plain(summary, "bold")])


def doubts_view(doubts: "Doubts") -> RenderableType:
    summary = f"\nPotard disputes {doubts.disputed} of {doubts.answered} keys."
    if doubts.disputed:
        summary += " It is often wrong: judge by the quotations."
    shown = (part for doubt in doubts.most_doubtful for part in _doubt(doubt))
    return Group(*shown, Text(summary, "bold"))


def _doubt(doubt: "Doubt") -> Iterator[RenderableType]:
    question, answer = doubt.question, doubt.answer
    dispute = f"the key is {letters(doubt.key)}, and Potard chose {letters(answer.choice)}"
    yield plain(f"\nQuestion {question.id}: {dispute}.", "bold yellow")
    yield stem_view(question)
    for label in sorted(doubt.labels.symmetric_difference(answer.choice)):
        yield option_view(question, answer, label)
