"""The errors that users are meant to read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class PotardError(Exception):
    """Bad input, usage or set-up. The message says what, where, and what to do."""


class QuestionError(PotardError):
    """One question could not be answered. A run records it and goes on."""


OnFault = Callable[[PotardError], None]
"""Is given the fault of one item, which is then left out."""


def refuse(error: PotardError) -> None:
    raise error


@contextmanager
def needs_extra(extra: str, user: str) -> Iterator[None]:
    """Around the imports of an optional dependency."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise PotardError(
            f"{user} needs {error.name}. Install it: pip install 'potard[{extra}]'"
        ) from error


def cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def problems(error: "ValidationError") -> str:
    """A validation error in one line."""
    lines = []
    for problem in error.errors()[:3]:
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            message = "unknown key"
        field = ".".join(map(str, problem["loc"]))
        lines.append(f"{field}: {message}" if field else message)
    return "; ".join(lines)
