"""Comparing text as people type it."""

import re
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

_ACCENTS = re.compile("[\u0300-\u036f]")


def tidy(text: str) -> str:
    """Composed accents and single plain spaces. Line breaks are kept."""
    text = unicodedata.normalize("NFC", text)
    if text.isprintable() and "  " not in text:  # As nearly all text is.
        return text.strip()
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, lines))


def fold(text: str) -> str:
    """Lower case, without accents, ligatures or curly apostrophes."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.lower()))
    return plain.replace("œ", "oe").replace("æ", "ae").replace("’", "'")


def plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def letters(labels: Iterable[str]) -> str:
    return ", ".join(sorted(labels)).upper() or "–"


def explain(error: "ValidationError") -> str:
    """A validation error in one line."""
    problems = []
    for problem in error.errors()[:3]:
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            message = "unknown key"
        field = ".".join(map(str, problem["loc"]))
        problems.append(f"{field}: {message}" if field else message)
    return "; ".join(problems)
