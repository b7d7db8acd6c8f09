"""The command line: parse, call the library, print.

Each command imports what it needs when it runs, so that `--help` is quick.
"""

import atexit
import gc
import logging
import sqlite3
import sys

import typer

from potard.cli import (
    answering,
    checking,
    exporting,
    interface,
    kg,
    learning,
    library,
    results,
    setup,
    training,
    verifying,
)
from potard.cli.terminal import MessageHandler, complain
from potard.errors import PotardError, QuestionError

app = typer.Typer(
    name="potard",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.callback(invoke_without_command=True)(interface.launch)
for command in (
    answering.demo,
    answering.ask,
    verifying.verify,
    library.index,
    learning.learn,
    answering.run,
    results.score,
    results.compare,
    interface.view,
    learning.tune,
    training.train,
    exporting.convert,
    exporting.missed,
    checking.check,
    setup.setup,
    setup.fetch,
):
    app.command()(command)
app.add_typer(kg.app, name="kg")


def main() -> None:
    """Exit status: 0 done, 1 some questions or files failed, 2 bad input or usage."""
    log = logging.getLogger("potard")
    log.setLevel(logging.INFO)
    log.handlers = [MessageHandler()]
    log.propagate = False
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    # Importing the libraries makes a million lasting objects, which the collector would keep
    # scanning, and scan again at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app()
    except (PotardError, OSError, sqlite3.OperationalError) as error:
        complain(str(error))
        sys.exit(1 if isinstance(error, QuestionError) else 2)
