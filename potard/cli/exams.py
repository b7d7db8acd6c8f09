"""`convert` and `check`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from potard.cli.options import AsJson, CountFrom, KeyFile, Limit
from potard.cli.terminal import emit, progress_bar, say, show

if TYPE_CHECKING:
    from potard.exams.question import Exam
    from potard.stores.runs import Run


class Format(StrEnum):
    JSONL = "jsonl"
    DEFT = "deft"
    CSV = "csv"
    GIFT = "gift"
    ANKI = "anki"
    HTML = "html"


def convert(
    source: Annotated[Path, Argument(help="An exam file or a run's folder.")],
    to: Annotated[Format, Option(case_sensitive=False, help="The format to write.")],
    key: KeyFile = None,
    count_from: CountFrom = None,
    limit: Limit = None,
) -> None:
    """Write an exam, or a run's choices, to stdout in another format.

    Example: potard convert runs/dev --to deft > answers.txt
    """
    from potard.errors import PotardError
    from potard.exams.formats import anki, deft, gift, read_exam, structured, table
    from potard.stores.runs import Run

    run = Run(source) if source.is_dir() else None
    if run and key:
        raise PotardError("--key goes with an exam file. A run holds the keys that it was given.")
    exam = (run.exam() if run else read_exam(source, key=key, count_from=count_from)).first(limit)
    choices = run.choices() if run else None
    match to:
        case Format.JSONL:
            emit(structured.write_jsonl(exam, choices))
        case Format.DEFT:
            emit(deft.write_choices(exam, choices or exam.keys))
        case Format.CSV:
            emit(table.write_csv(exam, choices))
        case Format.GIFT:
            emit(gift.write_gift(exam))
        case Format.ANKI:
            emit(anki.write_anki(exam, _quotes(exam, run)))
        case Format.HTML:
            from potard.display.html import write_html

            emit([write_html(run or Run(source), limit)])


def _quotes(exam: "Exam", run: "Run | None") -> dict[str, dict[str, str]]:
    """Each option's evidence: what the run found, or else what the library has."""
    from potard.display.answers import place
    from potard.home import Home
    from potard.stores.library import Library

    quoted = {name: answer.evidence for name, answer in run.answers().items()} if run else {}
    if not run and len(Library(Home.locate().library)):
        from potard.api import Potard

        potard = Potard()
        with progress_bar() as progress:
            for done, question in enumerate(exam.questions):
                progress("Finding evidence", done, len(exam.questions))
                quoted[question.id] = potard.evidence(question)
    elif not run:
        say("The library is empty, so the cards have no evidence. See: potard index")
    return {
        name: {k: f"“{found.text}” ({place(found)})" for k, found in evidence.items()}
        for name, evidence in quoted.items()
    }


def check(
    exam: Annotated[Path, Argument(help="An exam file.")],
    key: KeyFile = None,
    count_from: CountFrom = None,
    as_json: AsJson = False,
) -> None:
    """List a bank's defects: duplicates, keys that name no option, and contradictions.

    The exit status is 1 if it has any. Example: potard check bank.gift
    """
    from potard.display.reports import checked_view
    from potard.exams.check import check as check_exam

    checked = check_exam(exam, key=key, count_from=count_from)
    show(checked, checked_view, as_json=as_json)
    raise typer.Exit(bool(checked.defects))
