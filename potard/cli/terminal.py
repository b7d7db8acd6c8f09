"""Writing to the terminal: results to stdout, everything else to stderr."""

import json
import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import typer
from rich.console import Console, RenderableType
from rich.text import Text

from potard.display.text import harmless, plain
from potard.progress import Progress

_Result = TypeVar("_Result")

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

_LOG_INTERVAL = 10
_FAILURES_SHOWN = 5


def say(message: str, style: str = "dim") -> None:
    err.print(plain(message, style), soft_wrap=True)


def complain(message: str) -> None:
    say(message, "red")


def finish(failures: Sequence[str]) -> None:
    """Name the first failures, and exit with status 1 if there are any."""
    for failure in failures[:_FAILURES_SHOWN]:
        complain(failure)
    if len(failures) > _FAILURES_SHOWN:
        complain(f"And {len(failures) - _FAILURES_SHOWN} more.")
    raise typer.Exit(int(bool(failures)))


def read_input(invitation: str) -> str:
    from potard.documents.packed import MAX_BYTES
    from potard.documents.plain import decode

    if sys.stdin.isatty():
        say(f"{invitation}, then press Ctrl-D.")
    return decode(sys.stdin.buffer.read(MAX_BYTES + 1), "The input")


def emit(lines: Iterable[str]) -> None:
    """Data for another program: UTF-8, whatever the locale. A file's name may not be."""
    if sys.stdout.isatty():
        lines = map(harmless, lines)
    sys.stdout.buffer.writelines(line.encode(errors="backslashreplace") for line in lines)
    sys.stdout.buffer.flush()


def show(result: _Result, view: Callable[[_Result], RenderableType], *, as_json: bool) -> None:
    """Print a result: through its view, or as JSON. A view that is a string is never wrapped."""
    if as_json:
        from pydantic_core import to_jsonable_python

        emit([json.dumps(to_jsonable_python(result), ensure_ascii=False), "\n"])
    elif isinstance(shown := view(result), str):
        emit([shown, "\n"] if shown else [])
    else:
        out.print(shown, soft_wrap=isinstance(shown, Text) and not out.is_terminal)


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage(), "yellow" if record.levelno > logging.INFO else "dim")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar with the time left; or, into a file, a line every few seconds."""
    from rich import progress

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=err,
        transient=True,
        speed_estimate_period=600,
        disable=not err.is_terminal,
    )
    task = bar.add_task("Starting", total=None)
    logged = time.monotonic()

    def report(what: str, done: int, total: int) -> None:
        nonlocal logged
        if total != bar.tasks[0].total:
            bar.reset(task, total=total, completed=done)
        bar.update(task, description=harmless(what[:40]), completed=done)
        if not err.is_terminal and time.monotonic() - logged > _LOG_INTERVAL:
            logged = time.monotonic()
            left = bar.tasks[0].time_remaining
            say(f"{what}: {done}/{total}" + (f", {left:.0f} s left" if left else ""))

    with bar:
        yield report
