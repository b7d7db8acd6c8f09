"""How scores look in the terminal."""

from collections.abc import Iterable

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from potard.batch.compare import Comparison
from potard.batch.report import Marks, Report
from potard.display.language import tr
from potard.display.text import bar, figure_view, one_line
from potard.exams.scoring import Figure
from potard.text import letters

METRIC_NAMES = {"emr": "EMR", "hamming": "Hamming", "exam_points": "Exam points"}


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
    if report.left_out:
        lines.append(
            Text(f"Already learned, and answered without their own key: {report.left_out}.")
        )
    return Group(*lines)


def report_view(report: Report) -> RenderableType:
    sections: list[dict[str, Marks]] = [
        {"all": report},
        by_type_rows(report),
        {f"{size} right": marks for size, marks in report.by_answers.items()},
    ]
    lines = [
        "Brackets: bootstrap 95% intervals.",
        f"Number of answers: accuracy {report.count_accuracy}, macro-F1 {report.count_macro_f1}.",
    ]
    if errors := report.calibration_error:
        lines.append(f"Calibration error: {', '.join(f'{k} {v:.3f}' for k, v in errors.items())}.")
    if report.seconds_per_question is not None:
        lines.append(f"Seconds a question: {report.seconds_per_question}.")
    return Group(summary_view(report), "", marks_table(sections), "\n".join(lines))


def chart_view(report: Report) -> RenderableType:
    """EMR by type as bars, beside the other marks."""
    table = Table(
        "",
        *(Column(n, justify="right") for n in ("n", "", "EMR", "Hamming", tr("Exam points"))),
        box=None,
        pad_edge=False,
    )
    for name, marks in ({tr("all"): report} | by_type_rows(report)).items():
        figures = (f"{marks.hamming:.1f}", f"{marks.exam_points:.1f}")
        table.add_row(
            name, str(marks.questions), bar(marks.emr / 100), _figure(marks, "emr"), *figures
        )
    return table


def comparison_view(comparison: Comparison, flips: int = 10) -> RenderableType:
    parts: list[RenderableType] = [
        Text(tr("The second run less the first, with paired bootstrap 95% intervals"), "bold"),
        marks_table([{tr("all"): comparison}, by_type_rows(comparison)]),
    ]
    gained, lost = comparison.gained, comparison.lost
    for title, some in ((tr("Gained: {}", len(gained)), gained), (tr("Lost: {}", len(lost)), lost)):
        parts.append(Text(title + (tr(" (the first {})", flips) if some[flips:] else ""), "bold"))
        parts += (
            one_line(f"{flip.id[:8]}: {letters(flip.first)} → {letters(flip.second)} · {flip.stem}")
            for flip in some[:flips]
        )
    return Group(*parts)


def by_type_rows(result: Report | Comparison) -> dict[str, Marks]:
    return {str(kind): marks for kind, marks in result.by_type.items()}


def marks_table(sections: Iterable[dict[str, Marks]]) -> Table:
    figures = (
        Column(tr(name), justify="right", no_wrap=True) for name in ("n", *METRIC_NAMES.values())
    )
    table = Table("", *figures, box=None, pad_edge=False, collapse_padding=True)
    for section in sections:
        for name, marks in section.items():
            table.add_row(name, str(marks.questions), *(_figure(marks, m) for m in METRIC_NAMES))
        table.add_row()
    return table


def _figure(marks: Marks, metric: str) -> Text:
    return figure_view(Figure(getattr(marks, metric), *marks.intervals[metric]))
