"""The interface's words in French. English is the source, and the command line's language."""

import os
import tomllib
from pathlib import Path

FRENCH = Path(__file__).with_name("french.toml")

_translations: dict[str, str] = {}


def use_language(language: str) -> None:
    """`fr`, `en`, or `auto` for the locale's."""
    if language == "auto":
        language = next(filter(None, map(os.environ.get, ["LC_ALL", "LC_MESSAGES", "LANG"])), "en")
    _translations.clear()
    if language.startswith("fr"):
        _translations.update(tomllib.loads(FRENCH.read_text(encoding="utf-8")))


def tr(english: str, *values: object) -> str:
    """A phrase in the language in use, with `values` in its `{}`."""
    return _translations.get(english, english).format(*values)
