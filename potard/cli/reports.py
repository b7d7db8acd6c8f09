"""How scores look in the terminal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from potard.batch.compare import Comparison
from potard.batch.report import Marks, Report
from potard.cli.answers import letters
from potard.cli.terminal import plain

if TYPE_CHECKING:
    from potard.training.learn import Learned
    from potard.training.tune import Tuned

METRIC_NAMES = {"emr": "EMR", "hamming": "Hamming", "exam_points": "Exam points"}
_FLIPS_SHOWN = 10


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
        _by_type(report),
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


def comparison_view(comparison: Comparison) -> RenderableType:
    parts: list[RenderableType] = [
        Text("The second run less the first, with paired bootstrap 95% intervals", "bold"),
        marks_table([{"all": comparison}, _by_type(comparison)]),
    ]
    for title, flips in (("Gained", comparison.gained), ("Lost", comparison.lost)):
        more = " (--json lists them all)" if len(flips) > _FLIPS_SHOWN else ""
        parts.append(Text(f"{title}: {len(flips)}{more}", "bold"))
        for flip in flips[:_FLIPS_SHOWN]:
            change = f"{letters(flip.first) or '–'} → {letters(flip.second) or '–'}"
            line = plain(f"  {flip.id[:8]}  {change}  {' '.join(flip.stem.split())}")
            line.no_wrap, line.overflow = True, "ellipsis"
            parts.append(line)
    return Group(*parts)


def learned_view(learned: "Learned") -> RenderableType:
    parts: list[RenderableType] = [
        f"Precedents: {learned.precedents}, of which {learned.changed} new or changed. "
        f"Questions with no key: {learned.unkeyed}. Model calls: {learned.model_calls}.\n"
    ]
    for name, report in learned.cross_validated.items():
        parts.append(plain(f"Cross-validated: {name}", "bold"))
        parts.append(marks_table([{"all": report}, _by_type(report)]))
    return Group(*parts)


def tuned_view(tuned: "Tuned") -> RenderableType:
    parts: list[RenderableType] = []
    for kind, best in tuned.best.items():
        parts.append(plain(f"{kind}: {best} has the best {METRIC_NAMES[tuned.metric]}", "bold"))
        parts.append(marks_table([{name: r.by_type[kind] for name, r in tuned.reports.items()}]))
    return Group(*parts)


def _by_type(result: Report | Comparison) -> dict[str, Marks]:
    return {str(kind): marks for kind, marks in result.by_type.items()}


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
