"""`score` and `compare`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from potard.cli.options import AsJson, CountFrom, Key
from potard.cli.terminal import show


def score(
    source: Annotated[Path, Argument(help="A run's folder, or a file of id;a|c lines.")],
    key: Key = None,
    count_from: CountFrom = None,
    as_json: AsJson = False,
) -> None:
    """Score a run, or a DEFT file of choices.

    Example: potard score answers.txt --key dev.json
    """
    from potard.batch import report
    from potard.display.reports import report_view
    from potard.exams.formats import read_exam

    keyed = key and read_exam(key, count_from=count_from)
    show(report.score(source, keyed), report_view, as_json=as_json)


def compare(
    first: Annotated[Path, Argument(help="A run's folder, or a DEFT file.")],
    second: Annotated[Path, Argument(help="Another, of the same questions.")],
    key: Key = None,
    count_from: CountFrom = None,
    as_json: AsJson = False,
) -> None:
    """Show the paired difference between two runs, and the questions that flipped."""
    from potard.batch.compare import compare as compare_runs
    from potard.display.reports import comparison_view
    from potard.exams.formats import read_exam

    keyed = key and read_exam(key, count_from=count_from)
    show(compare_runs(first, second, keyed), comparison_view, as_json=as_json)
