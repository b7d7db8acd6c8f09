"""How answers and scores look in the terminal."""

from collections.abc import Iterable
from pathlib import Path

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from potard.batch.report import Marks, Report
from potard.cli.terminal import plain
from potard.exams.question import Labels, Question
from potard.records import Answer, Evidence

METRIC_NAMES = {"emr": "EMR", "hamming": "Hamming", "exam_points": "Exam points"}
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
        line.append(f"  {answer.type}, {answer.strategy}, {answer.seconds:.1f} s", "dim")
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


def summary_view(report: Report) -> RenderableType:
    marks = ", ".join(
        f"{name} {getattr(report, metric):.2f}" for metric, name in METRIC_NAMES.items()
    )
    lines = [Text(f"{report.questions} questions: {marks}", "bold")]
    if report.unanswered:
        causes = ", ".join(f"{count} {cause}" for cause, count in report.unanswered.items())
        lines.append(Text(f"No answer, counted as wrong: {causes}.", "yellow"))
    if report.unkeyed:
        lines.append(Text(f"Left out, with no key: {report.unkeyed}.", "yellow"))
    return Group(*lines)


def report_view(report: Report) -> RenderableType:
    sections: list[dict[str, Marks]] = [
        {"all": report},
        {str(kind): marks for kind, marks in report.by_type.items()},
        {f"{size} right": marks for size, marks in report.by_answers.items()},
    ]
    lines = [
        "Brackets: bootstrap 95% intervals.",
        f"Number of answers: accuracy {report.count_accuracy}, macro-F1 {report.count_macro_f1}.",
    ]
    if report.seconds_per_question is not None:
        lines.append(f"Seconds a question: {report.seconds_per_question}.")
    return Group(summary_view(report), "", marks_table(sections), "\n".join(lines))


def marks_table(sections: Iterable[dict[str, Marks]]) -> Table:
    figures = (Column(name, justify="right") for name in ("n", *METRIC_NAMES.values()))
    table = Table("", *figures, box=None, pad_edge=False, collapse_padding=True)
    for section in sections:
        for name, marks in section.items():
            table.add_row(name, str(marks.questions), *(_figure(marks, m) for m in METRIC_NAMES))
        table.add_row()
    return table


def _figure(marks: Marks, metric: str) -> Text:
    low, high = marks.intervals[metric]
    return Text.assemble(f" {getattr(marks, metric):.1f} ", (f"[{low:4.1f}, {high:4.1f}]", "dim"))
