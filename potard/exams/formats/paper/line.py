"""What a paper is read into."""

import re
from typing import NamedTuple


class Line(NamedTuple):
    place: str
    text: str
    option: re.Match[str] | None = None
    """Its parts, if it looks like an option."""
    ticked: bool = False
    bold: bool = False
