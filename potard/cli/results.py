"""`score`, `compare` and `convert`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from potard.cli.options import AsJson, Key, Limit
from potard.cli.terminal import emit, show


class Format(StrEnum):
    JSONL = "jsonl"
    DEFT = "deft"
    CSV = "csv"
    GIFT = "gift"
    HTML = "html"


def score(
    source: Annotated[Path, Argument(help="A run's folder, or a file of id;a|c lines.")],
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Score a run, or a DEFT file of choices.

    Example: potard score answers.txt --key dev.json
    """
    from potard.batch import report
    from potard.display.reports import report_view

    show(report.score(source, key), report_view, as_json=as_json)


def compare(
    first: Annotated[Path, Argument(help="A run's folder, or a DEFT file.")],
    second: Annotated[Path, Argument(help="Another, of the same questions.")],
    key: Key = None,
    as_json: AsJson = False,
) -> None:
    """Show the paired difference between two runs, and the questions that flipped."""
    from potard.batch.compare import compare as compare_runs
    from potard.display.reports import comparison_view

    show(compare_runs(first, second, key), comparison_view, as_json=as_json)


def convert(
    source: Annotated[Path, Argument(help="An exam file or a run's folder.")],
    to: Annotated[Format, Option(case_sensitive=False, help="The format to write.")],
    limit: Limit = None,
) -> None:
    """Write an exam, or a run's choices, to stdout in another format.

    Example: potard convert runs/dev --to deft > answers.txt
    """
    from potard.exams.formats import deft, exports, read_exam, structured
    from potard.stores.runs import Run

    run = Run(source) if source.is_dir() else None
    exam = (run.exam() if run else read_exam(source)).first(limit)
    choices = run.choices() if run else None
    match to:
        case Format.JSONL:
            emit(structured.write_jsonl(exam, choices))
        case Format.DEFT:
            emit(deft.write_choices(exam, choices or exam.keys))
        case Format.CSV:
            emit(exports.write_csv(exam, choices))
        case Format.GIFT:
            emit(exports.write_gift(exam))
        case Format.HTML:
            from potard.display.html import write_html

            emit([write_html(run or Run(source), limit)])
