"""`check`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from potard.cli.options import AsJson, CountFrom, Flags, KeyFile, with_flags
from potard.cli.terminal import out, progress_bar, say, show
from potard.errors import PotardError


@with_flags("preset", "config", "model", "server", "chroma", "strategy", "cache")
def check(
    flags: Flags,
    exam: Annotated[Path, Argument(help="An exam file.")],
    key: KeyFile = None,
    count_from: CountFrom = None,
    doubts: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Also answer it, and show the N most doubtful keys."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List a bank's defects: duplicates, missing or impossible keys, and contradictions.

    The exit status is 1 if it has any. Example: potard check bank.xml --doubts 10
    """
    from potard.display.banks import checked_view, doubts_view
    from potard.exams.check import inspect_exam

    if not doubts and flags != Flags():
        raise PotardError("Models and their settings go with --doubts.")
    read, checked = inspect_exam(exam, key=key, count_from=count_from)
    if not doubts or not read.keys:
        show(checked, checked_view, as_json=as_json)
        raise typer.Exit(bool(checked.defects))
    potard = flags.open()
    if not potard.tools.has_library:
        say(
            "The library is empty. To check keys against your course: potard index FOLDER", "yellow"
        )
    with progress_bar() as progress:
        found = potard.doubts(read, doubts, progress=progress)
    show(dict(checked) | {"doubts": found}, lambda _: checked_view(checked), as_json=as_json)
    if not as_json:
        out.print(doubts_view(found))
    raise typer.Exit(bool(checked.defects))
