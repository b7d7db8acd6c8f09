"""How long jobs report their progress, whoever displays it."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and out of how much."""


def silent(_task: str, _done: int, _total: int) -> None:
    """Report nothing."""


def tracked(progress: Progress, task: str, items: Sequence[_Item]) -> Iterator[_Item]:
    """The items, with a report before each."""
    for done, item in enumerate(items):
        progress(task, done, len(items))
        yield item


def tracked_batches(
    progress: Progress, task: str, items: Sequence[_Item], size: int
) -> Iterator[Sequence[_Item]]:
    for done in range(0, len(items), size):
        progress(task, done, len(items))
        yield items[done : done + size]
