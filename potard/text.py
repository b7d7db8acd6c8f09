"""Comparing text as people type it."""

import re
import unicodedata
from collections.abc import Iterable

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
