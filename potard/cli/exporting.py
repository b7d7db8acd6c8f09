"""`convert` and `missed`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from potard.cli.options import CountFrom, KeyFile, Limit
from potard.cli.terminal import emit, progress_bar, say
from potard.errors import PotardError

if TYPE_CHECKING:
    from potard.display.export import Format
    from potard.exams.question import Exam

_TO = Option(case_sensitive=False, help="The format to write.")


def convert(
    source: Annotated[Path, Argument(help="An exam file or a run's folder.")],
    to: Annotated[Literal["jsonl", "deft", "csv", "gift", "anki", "html"], _TO],
    key: KeyFile = None,
    count_from: CountFrom = None,
    limit: Limit = None,
) -> None:
    """Write an exam, or a run's choices, to stdout in another format.

    Example: potard convert runs/dev --to deft > answers.txt
    """
    from potard.exams.formats import read_exam
    from potard.stores.runs import Run

    if source.is_dir() and key:
        raise PotardError("--key goes with an exam file. A run holds the keys that it was given.")
    if to == "html":
        from potard.display.html import write_html

        emit([write_html(Run(source), limit)])
    elif source.is_dir():
        from potard.display.export import export_run

        emit(export_run(Run(source), to, limit))
    else:
        _emit_exam(read_exam(source, key=key, count_from=count_from).first(limit), to)


def missed(to: Annotated[Literal["anki", "csv", "gift", "jsonl"], _TO]) -> None:
    """Write the questions that you have yet to get right in Practice to stdout.

    Example: potard missed --to anki > cards.txt
    """
    from potard.home import Home
    from potard.stores.study import Study

    exam = Study(Home.locate().study).missed()
    if not exam.questions:
        raise PotardError("There is no missed question. To practise a paper: potard, then F2.")
    _emit_exam(exam, to)


def _emit_exam(exam: "Exam", to: "Format") -> None:
    from potard.display.export import export_exam

    evidence = {}
    if to == "anki":
        from potard.api import Potard

        if not exam.keys:
            say(f"No key was found in {exam.name}, so the cards have no answer.", "yellow")
        potard = Potard()
        if not potard.tools.has_library:
            say("The library is empty, so the cards have no evidence. See: potard index")
        with progress_bar() as progress:
            evidence = potard.exam_evidence(exam, progress)
    emit(export_exam(exam, to, evidence))
