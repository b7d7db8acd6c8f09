"""Slow work, in threads: it reports progress, can be cancelled, and fails with a message."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from textual.app import App
from textual.dom import DOMNode
from textual.message import Message
from textual.worker import get_current_worker

from potard.display.language import tr
from potard.display.text import harmless
from potard.errors import PotardError

_Result = TypeVar("_Result")
_turns: WeakKeyDictionary[DOMNode, dict[str, Lock]] = WeakKeyDictionary()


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
    *,
    replace: bool = False,
    after: Callable[[], object] | None = None,
) -> None:
    """Run `work` and give its result to `then`. `after` is called however it ends.

    A node runs one job of a task at a time: a second is refused, or with `replace` takes over.
    """
    app = node.app
    turn = Lock() if replace else _turns.setdefault(node, {}).setdefault(task, Lock())

    def run() -> None:
        if not turn.acquire(blocking=False):
            app.notify(tr("Still busy: {}. Wait, or cancel with Ctrl+G.", task), severity="warning")
            return
        job = Job(app)
        try:
            with suppress(CancelledError), reporting(app):
                job.progress(task)
                result = work(job)
                if then:
                    job.show(then, result)
        finally:
            if after:
                node.call_later(after)
            turn.release()
            app.post_message(Activity(job, None))

    node.run_worker(run, group=task, thread=True, exclusive=replace)


@contextmanager
def reporting(app: App[Any]) -> Iterator[None]:
    """Whatever fails within becomes a message, and the app goes on."""
    try:
        yield
    except CancelledError:
        raise
    except Exception as error:
        complain(app, error)


def complain(app: App[Any], error: Exception | str) -> None:
    is_readable = isinstance(error, PotardError | OSError | str)
    message = str(error) if is_readable else f"{type(error).__name__}: {error}"
    app.notify(
        harmless(message), title=tr("That did not work"), severity="error", timeout=12, markup=False
    )
