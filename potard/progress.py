"""How long jobs report their progress, whoever displays it."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and out of how much."""


def silent(_task: str, _done: int, _total: int) -> None:
    """Report nothing."""
