"""Slow work, in threads: it reports progress, can be cancelled, and fails with a message."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from textual.app import App
from textual.dom import DOMNode
from textual.message import Message
from textual.worker import get_current_worker

from potard.display.language import tr
from potard.display.text import harmless
from potard.errors import PotardError

_Result = TypeVar("_Result")


class CancelledError(PotardError):
    """A thread cannot be killed, so a job raises this the next time that it reports."""


@dataclass
class Activity(Message):
    """What a job is doing; with no task, that it has ended."""

    job: object
    task: str | None
    done: int = 0
    total: int = 0


class Job:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._worker = get_current_worker()

    def progress(self, task: str, done: int = 0, total: int = 0) -> None:
        self._check()
        self._app.post_message(Activity(self, task, done, total))

    def show(self, callback: Callable[..., object], *arguments: object) -> None:
        """Call back on the interface's thread."""
        self._check()
        self._app.call_from_thread(callback, *arguments)

    def _check(self) -> None:
        if self._worker.is_cancelled:
            raise CancelledError


def start(
    node: DOMNode,
    task: str,
    work: Callable[[Job], _Result],
    then: Callable[[_Result], object] | None = None,
) -> None:
    """Run `work`, then give its result to `then`. It replaces the node's job of the same task."""
    app = node.app

    def run() -> None:
        job = Job(app)
        try:
            with suppress(CancelledError):
                job.progress(task)
                result = work(job)
                if then:
                    job.show(then, result)
        except Exception as error:  # Whatever it is, the app goes on.
            complain(app, error)
        finally:
            app.post_message(Activity(job, None))

    node.run_worker(run, group=task, thread=True, exclusive=True)


def complain(app: App[Any], error: Exception | str) -> None:
    is_readable = isinstance(error, PotardError | OSError | str)
    message = str(error) if is_readable else f"{type(error).__name__}: {error}"
    app.notify(
        harmless(message), title=tr("That did not work"), severity="error", timeout=12, markup=False
    )
