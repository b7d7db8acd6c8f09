"""The errors that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class PotardError(Exception):
    """Bad input, usage or set-up. The message says what, where, and what to do."""


class QuestionError(PotardError):
    """One question could not be answered. A run records it and goes on."""


@contextmanager
def needs_extra(extra: str, user: str) -> Iterator[None]:
    """Around the imports of an optional dependency."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise PotardError(
            f"{user} needs {error.name}. Install it: pip install 'potard[{extra}]'"
        ) from error
