"""How an answer looks in the terminal."""

from collections.abc import Iterable
from pathlib import Path

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from potard.cli.terminal import plain
from potard.exams.question import Labels, Question
from potard.records import Answer, Evidence

_BAR_CELLS = 10


def answer_view(question: Question, answer: Answer, key: Labels | None = None) -> RenderableType:
    options = Table.grid(
        *(Column(no_wrap=True) for _ in range(3)), Column(overflow="fold"), padding=(0, 1)
    )
    for label, text in question.options.items():
        chosen = label in answer.choice
        style = "bold green" if chosen else ""
        chance = answer.probabilities.get(label)
        lines = [plain(text, style)]
        if answer.evidence:
            lines.append(_evidence(answer.evidence.get(label)))
        if cited := answer.precedents.get(label):
            lines.append(plain(f"“{cited.statement}”: ", "dim") + plain(cited.ruling, "magenta"))
        options.add_row(
            Text(f"{'✔' if chosen else ' '} {label.upper()}", style),
            _bar(chance or 0, "green" if chosen else "blue"),
            "" if chance is None else f"{chance:4.0%}",
            Text("\n").join(lines),
        )
    context = [plain(question.context)] if question.context else []
    return Group(*context, plain(question.stem, "bold"), options, _outcome(answer, key))


def _bar(share: float, colour: str) -> Text:
    filled = round(share * _BAR_CELLS)
    return Text.assemble(("█" * filled, colour), ("░" * (_BAR_CELLS - filled), "dim"))


def _evidence(evidence: Evidence | None) -> Text:
    if evidence is None:
        return Text("No evidence found.", "dim")
    place = Path(evidence.file).name + (f", p. {evidence.page}" if evidence.page else "")
    return plain(f"“{' '.join(evidence.text.split())}” ", "dim") + plain(f"({place})", "cyan")


def _outcome(answer: Answer, key: Labels | None) -> Text:
    if answer.status == "ok":
        line = Text.assemble("Answer: ", (letters(answer.choice), "bold green"))
        chance = f"{answer.confidence:.0%} likely to be exactly right"
        line.append(f"  {'A guess: ' * answer.guess}{chance}", "yellow" if answer.guess else "")
        line.append("" if answer.calibrated else " (uncalibrated)", "dim")
        line.append(f"\n{answer.type}, {answer.strategy}, {answer.seconds:.1f} s", "dim")
    else:
        line = plain(f"No answer. {answer.error or 'The reply was unreadable.'}", "red")
    if not answer.evidence and answer.status == "ok":
        line.append("\nNo evidence was found: nothing in your library backs this answer.", "yellow")
    if key:
        is_right = key == set(answer.choice)
        line.append(f"\nKey: {letters(key)}", "green" if is_right else "red")
    return line


def letters(labels: Iterable[str]) -> str:
    return ", ".join(sorted(labels)).upper()
