"""`potard` and `view`: the terminal UI."""

import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context

from potard.cli.options import Flags, with_flags
from potard.errors import PotardError

if TYPE_CHECKING:
    from potard.records import Step


@with_flags("preset", "config", "model", "server", "strategy")
def launch(flags: Flags, context: Context) -> None:
    """Answer multiple-choice exam questions with local models and your own documents.

    With no command, opens the terminal UI. To see it work at once: potard demo
    """
    if context.invoked_subcommand is None:
        _open(flags, None)
    elif flags != Flags():
        raise PotardError(f"Options go after the command: potard {context.invoked_subcommand} …")


@with_flags("preset", "config", "model", "server")
def view(flags: Flags, run: Annotated[Path, Argument(help="A run's folder.")]) -> None:
    """Open a run in the terminal UI. A model is loaded only if you replay a question."""
    _open(flags, run)


def view_steps(question: str, steps: Sequence["Step"]) -> None:
    from potard.tui.screens.trace import TraceApp

    _check_terminal()
    TraceApp(question, steps).run()


def _check_terminal() -> None:
    if not sys.stdout.isatty():
        raise PotardError("The terminal UI needs a terminal. For the commands: potard --help")


def _open(flags: Flags, folder: Path | None) -> None:
    from potard.home import Home
    from potard.stores.runs import Run
    from potard.tui.app import PotardApp
    from potard.tui.loaded_run import LoadedRun
    from potard.tui.workspace import Workspace

    loaded = LoadedRun.load(Run(folder)) if folder else None
    _check_terminal()
    workspace = Workspace(Home.locate(), flags.config, flags.layer())
    if folder:
        workspace.study.remember(folder)
    app = PotardApp(workspace, loaded)
    handler = logging.Handler()
    handler.emit = app.report  # type: ignore[method-assign]
    logging.getLogger("potard").handlers = [handler]
    sys.setswitchinterval(0.0005)  # A key's echo waits on a job's thread many times over.
    app.run()
    if app.activity:  # Python would wait for the job's thread. Every store survives a kill.
        os._exit(0)
