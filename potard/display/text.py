"""Small pieces of styled text."""

import re
from collections.abc import Iterable, Mapping

from rich.text import Text

_CELLS = 10
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Without the characters that command a terminal or reorder a line."""
    return _CONTROLS.sub("\ufffd", text)


def plain(text: str, style: str = "") -> Text:
    """A user's text, which is never markup."""
    return Text(harmless(text), style)


def one_line(text: str, style: str = "") -> Text:
    return Text(harmless(" ".join(text[:300].split())), style, no_wrap=True, overflow="ellipsis")


def lines(parts: Iterable[Text | None]) -> Text:
    return Text("\n").join(part for part in parts if part is not None)


def bar(share: float, colour: str = "blue") -> Text:
    filled = round(share * _CELLS)
    return Text.assemble(("█" * filled, colour), ("░" * (_CELLS - filled), "dim"))


def figure_view(figure: tuple[float, float, float]) -> Text:
    value, low, high = figure
    return Text.assemble(f" {value:.1f} ", (f"[{low:4.1f}, {high:4.1f}]", "dim"))


def triple_view(triple: tuple[str, str, str]) -> Text:
    return plain("{} ─ {} → {}".format(*triple), "magenta")


def counts_view(unit: str, counts: Mapping[str, int]) -> str:
    return "\n".join(f"{count:>7} {unit}  {name}" for name, count in counts.items())
